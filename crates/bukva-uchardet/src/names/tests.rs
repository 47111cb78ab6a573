use super::*;

#[test]
fn answers_are_in_uchardets_terms() {
    assert_eq!(charset(b"<meta charset=koi8-r>plain"), "ASCII");
    assert_eq!(charset(b"<meta charset=koi8-r>\xc2\xd5\xcb\xd7\xc1"), "KOI8-R");
    assert_eq!(charset(b"\xfe\xff\0a\0b"), "UTF-16");
    assert_eq!(charset(b"\xff\xfe\0\0a\0\0\0"), "UTF-32");
    assert_eq!(charset(b"\x1b$B$3$s$K$A$O\x1b(B"), "ISO-2022-JP");
    assert_eq!(charset(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"), "");
    assert_eq!(charset(b"GIF89a\x01\0\x01\0\0\0\0;"), "");
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod glibc {
    use std::process::Command;

    use super::*;

    fn assert_iconv_reads(encoding: Encoding, bytes: &[u8]) {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        let name = iconv_name(encoding, bytes);
        let output =
            Command::new("iconv").args(["-t", "UTF-8", "-f", name]).arg(file.path()).output();
        let text = String::from_utf8(output.unwrap().stdout).unwrap();
        assert_eq!(text, encoding.decode(bytes), "{encoding} as {name}");
    }

    #[test]
    fn iconv_knows_every_name_as_the_same_encoding() {
        let words = "a é ß č ł ğ ā ŵ ĉ þ ș жук ї қ ҷ αβγ אבג ابت กขค 日本語 かな 한글";
        for encoding in Encoding::all() {
            if iconv_name(encoding, b"").is_empty() || encoding == Encoding::ISO_2022_CN {
                continue;
            }
            // Our EUC-JIS-2004 also has JIS X 0212, as Python's does.
            let words = if encoding == Encoding::EUC_JIS_2004 { "日本語 ㊷" } else { words };
            let encode = |text: &str| encoding.encode(text).map(Vec::from);
            let known = Vec::from_iter(words.split(' ').filter(|word| encode(word).is_ok()));
            assert_iconv_reads(encoding, &encode(&known.join(" ")).unwrap());
        }
    }

    #[test]
    fn iconv_reads_the_webs_extensions() {
        assert_iconv_reads(Encoding::SHIFT_JIS, b"C:\\~\x87\x40");
        assert_iconv_reads(Encoding::EUC_KR, b"\x8c\x63");
        assert_iconv_reads(Encoding::EUC_JP, b"\xa4\xa2\xad\xa1");
        assert_iconv_reads(Encoding::EUC_JP, b"\x8f\xb0\xad\xad\xe2");
        assert_iconv_reads(Encoding::BIG5, b"\xa4\x40\x9d\xef");
        assert_iconv_reads(Encoding::GBK, b"\xb0\xa1 5\x80");
        assert_iconv_reads(Encoding::GBK, b"\x81\x80\x81\x30\x86\x38");
        assert_iconv_reads(Encoding::KOI8_U, b"\xae\xa7");
        assert_iconv_reads(Encoding::ISO_2022_JP, b"\x1b(I1\x1b(B");
    }
}
