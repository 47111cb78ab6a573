import math
import multiprocessing

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from bukva import columns

RUSSIAN = ["Москва", "Уфа", "Я", "Нижний Новгород", "ООО «Ёж»", "№ 5", "Казань", "Пермь", "Ltd", ""]
FRENCH = ["Hélène Lefèvre", "François Côté", "Gérard Bénard", "Zoé Ménard", "Noël Prévost"]
JAPANESE = ["山田太郎", "佐藤花子", "林", "東京都新宿区", "さくら", "高橋"]
CHINESE = ["北京市", "上海市", "王小明", "中华人民共和国", "茅台", "石", "联系我们", "图书馆"]
CELLS = [*(name.encode("cp1251") for name in RUSSIAN), None]
GARBLED = ["RenÃ©e", None, "Zoë", "Ð˜Ð²Ð°Ð½\nÐŸÐµÑ‚Ñ€Ð¾Ð² и сын", "", "Ann", "MÃ¼ller"]
MENDED = ["Renée", None, "Zoë", "Иван\nПетров и сын", "", "Ann", "Müller"]


@pytest.mark.parametrize(
    ("names", "codec"),
    [
        (RUSSIAN, "cp1251"),
        (RUSSIAN, "utf-8"),
        (RUSSIAN, "utf-8-sig"),
        (RUSSIAN, "utf-16"),
        (RUSSIAN, "utf-16-le"),
        (FRENCH, "cp850"),
        (JAPANESE, "cp932"),
        (JAPANESE, "iso2022_jp"),
        (CHINESE, "gbk"),
    ],
)
def test_cells_are_evidence_for_each_other(names, codec):
    assert columns.decode([name.encode(codec) for name in names]) == names


def test_a_column_may_mix_encodings():
    parts = [(RUSSIAN, "cp1251"), (RUSSIAN, "utf-8"), (FRENCH, "cp1252"), (FRENCH, "utf-8")]
    cells = [name.encode(codec) for names, codec in parts for name in names]
    assert columns.decode(cells) == RUSSIAN * 2 + FRENCH * 2


def test_short_cells_that_are_utf8_by_chance_follow_the_column():
    names = [*CHINESE, "谢小梅", "王梅花", "李谢", "谢", "梅"]
    assert columns.decode([name.encode("gbk") for name in names]) == names


def test_one_cell_with_strong_evidence_departs_from_the_rest():
    sentence = "明日の朝は早く起きて、駅まで歩いて行きます。"
    assert columns.decode([*CELLS * 50, sentence.encode("cp932")])[-1] == sentence


def test_options():
    assert columns.decode([b"\xe0"], encoding="koi8-r") == ["Ю"]
    assert columns.decode([b"\xe0"], encodings=["cp1253"]) == ["ΰ"]


@pytest.mark.parametrize("kind", [pa.binary(), pa.large_binary(), pa.binary_view()])
def test_arrow_bytes(kind):
    array, expected = pa.array(CELLS * 600, kind), [*RUSSIAN, None] * 600
    assert columns.decode(array[3:]).to_pylist() == expected[3:]
    decoded = columns.decode(pa.chunked_array([array[:5], array[:0], array[5:]]))
    assert (type(decoded), decoded.to_pylist()) == (pa.ChunkedArray, expected)
    decoded.validate(full=True)
    assert columns.decode(pa.chunked_array([], kind)).to_pylist() == []


@pytest.mark.parametrize("kind", [pa.string(), pa.large_string(), pa.string_view()])
def test_arrow_text(kind):
    assert columns.repair(pa.array(GARBLED * 600, kind)[1:]).to_pylist() == (MENDED * 600)[1:]


def test_other_arrow_layouts():
    assert columns.repair(pa.array(GARBLED).dictionary_encode()).to_pylist() == MENDED
    assert columns.decode(pa.array([b"ab", None], pa.binary(2))).to_pylist() == ["ab", None]
    assert columns.decode(pa.nulls(2)).to_pylist() == [None, None]


def test_any_exporter_gets_an_arrow_array():
    class Exporter:
        def __arrow_c_array__(self, requested_schema=None):
            return pa.array(GARBLED).__arrow_c_array__()

    assert pa.array(columns.repair(Exporter())).to_pylist() == MENDED


def test_polars():
    decoded = columns.decode(pl.Series("city", CELLS))
    assert (decoded.name, decoded.to_list()) == ("city", [*RUSSIAN, None])
    assert columns.repair(pl.Series(GARBLED, dtype=pl.Categorical)).to_list() == MENDED


@pytest.mark.parametrize("dtype", [object, "str", "string", "category", pd.ArrowDtype(pa.string())])
def test_pandas_keeps_its_labels_and_nulls(dtype):
    column = pd.Series(GARBLED, index=list("abcdefg"), name="who", dtype=dtype)
    repaired = columns.repair(column)
    assert (repaired.name, list(repaired.index)) == ("who", list("abcdefg"))
    assert repaired.fillna("?").tolist() == [cell if cell is not None else "?" for cell in MENDED]


def test_lists_keep_nulls_and_good_cells():
    cells = ["Zoë", math.nan, pd.NA, None, "cafÃ© \udc80"]
    repaired = columns.repair(cells)
    assert all(new is old for new, old in zip(repaired[:4], cells, strict=False))
    assert repaired[4] == "café \udc80"
    assert columns.decode((bytearray(b"a"), math.nan)) == ["a", math.nan]
    assert columns.decode([]) == columns.repair([]) == []
    assert columns.decode(pd.Series(CELLS)).tolist()[:-1] == RUSSIAN


@pytest.mark.parametrize(
    ("function", "column", "advice"),
    [
        (columns.decode, ["text"], "columns.repair"),
        (columns.decode, pa.array(["text"]), "columns.repair"),
        (columns.repair, [b"bytes"], "columns.decode"),
        (columns.repair, pl.Series([1]), "expected str"),
        (columns.repair, "text", "pass a list"),
        (columns.decode, None, "pass a list"),
        (columns.repair, pa.table({"a": ["b"]}), "one of its columns"),
    ],
)
def test_wrong_types(function, column, advice):
    with pytest.raises(TypeError, match=advice):
        function(column)


def test_damaged_arrow_data_is_an_error():
    def strings(offsets, data):
        buffers = [None, pa.array(offsets, pa.int32()).buffers()[1], pa.py_buffer(data)]
        return pa.Array.from_buffers(pa.string(), len(offsets) - 1, buffers)

    with pytest.raises(ValueError, match="not UTF-8"):
        columns.repair(strings([0, 1, 2], "é".encode()))
    with pytest.raises(ValueError, match="outside"):
        columns.repair(strings([0, 900, 2], b"ab"))


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="no fork here")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_it_works_after_a_fork():
    assert columns.repair(GARBLED * 600) == MENDED * 600
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(columns.repair, [GARBLED * 600]).get(60) == MENDED * 600
