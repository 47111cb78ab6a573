/* Calls every function of bukva.h, rightly and wrongly. `cargo xtask c --test` runs it. */

#undef NDEBUG
#include <assert.h>
#include <string.h>

#include <bukva.h>

#define OK(call) assert((call) == BUKVA_STATUS_OK)
#define INVALID(call) assert((call) == BUKVA_STATUS_INVALID_ARGUMENT)
#define SIZED(literal) literal, sizeof literal - 1
#define GREETING "<p>\xc4\xee\xe1\xf0\xfb\xe9 \xe4\xe5\xed\xfc"
#define UTF32 "\xff\xfe\0\0<\0\0\0p\0\0\0>\0\0\0"

static void expect(bukva_text *text, const char *expected, size_t length) {
    assert(text->length == length && memcmp(text->data, expected, length + 1) == 0);
    bukva_text_free(text);
    assert(text->data == NULL && text->length == 0);
}

static void decodes(void) {
    bukva_text text;
    bukva_verdict verdict;
    OK(bukva_decode(SIZED(GREETING), NULL, &text, &verdict));
    expect(&text, SIZED("<p>Добрый день"));
    assert(!strcmp(verdict.encoding, "windows-1251") && !strcmp(verdict.source, "detected"));
    assert(verdict.confidence > 0.5 && verdict.malformed == 0);
    bukva_verdict_free(&verdict);

    OK(bukva_decode(NULL, 0, NULL, &text, NULL));
    expect(&text, SIZED(""));

    bukva_options options = {.encoding = "utf-8"};
    OK(bukva_decode(SIZED("a\0b\xff"), &options, &text, &verdict));
    expect(&text, SIZED("a\0b\xef\xbf\xbd"));
    assert(verdict.malformed == 1);
    bukva_verdict_free(&verdict);
}

static void expect_encoding(const char *bytes, bukva_options options, const char *encoding) {
    bukva_verdict verdict;
    OK(bukva_sniff(bytes, strlen(bytes), &options, &verdict));
    assert(!strcmp(verdict.encoding, encoding));
    bukva_verdict_free(&verdict);
}

static void obeys_options(void) {
    bukva_options options = {.content_type = "text/html; charset=latin1"};
    bukva_verdict verdict;
    OK(bukva_sniff(SIZED("Déjà vu"), &options, &verdict));
    assert(!strcmp(verdict.encoding, "UTF-8") && strchr(verdict.notes.data, '\n'));
    bukva_verdict_free(&verdict);

    options.browser = true;
    expect_encoding("Déjà vu", options, "windows-1252");
    expect_encoding("ASCII", (bukva_options){.locale = "ru"}, "windows-1251");
    expect_encoding("\xe0", (bukva_options){.url = "http://example.ru/"}, "windows-1251");
}

static void refuses(void) {
    bukva_text text;
    bukva_verdict verdict;
    assert(bukva_decode(SIZED(UTF32), NULL, &text, &verdict) == BUKVA_STATUS_PROHIBITED);
    assert(text.data == NULL && verdict.notes.data == NULL);
    OK(bukva_sniff(SIZED(UTF32), NULL, &verdict));
    assert(!strcmp(verdict.prohibited, "UTF-32LE"));
    bukva_verdict_free(&verdict);

    bukva_stream *stream;
    OK(bukva_stream_new(NULL, &stream));
    bukva_stream_push(stream, SIZED(UTF32), &text);
    assert(text.length == 0);
    bukva_text_free(&text);
    assert(bukva_stream_finish(stream, &text, NULL) == BUKVA_STATUS_PROHIBITED);
    bukva_stream_free(stream);

    bukva_options options = {.content_type = "text/plain"};
    OK(bukva_decode(SIZED(UTF32), &options, &text, NULL));
    expect(&text, SIZED("<p>"));

    options.encoding = "no such \xff";
    assert(bukva_stream_new(&options, &stream) == BUKVA_STATUS_UNKNOWN_ENCODING && !stream);
}

static void streams(void) {
    char joined[64] = "";
    bukva_stream *stream;
    bukva_text text;
    bukva_verdict verdict;
    OK(bukva_stream_new(NULL, &stream));
    for (const char *byte = GREETING; *byte; byte++) {
        OK(bukva_stream_push(stream, byte, 1, &text));
        strcat(joined, text.data);
        bukva_text_free(&text);
    }
    OK(bukva_stream_finish(stream, &text, &verdict));
    assert(!strcmp(strcat(joined, text.data), "<p>Добрый день"));
    assert(!strcmp(verdict.encoding, "windows-1251"));
    bukva_text_free(&text);
    bukva_verdict_free(&verdict);
    INVALID(bukva_stream_push(stream, SIZED("late"), &text));
    INVALID(bukva_stream_finish(stream, &text, &verdict));
    bukva_stream_free(stream);
}

static void mends_text(void) {
    bukva_text text;
    OK(bukva_repair(SIZED("Le cafÃ© est fermÃ©"), false, &text));
    expect(&text, SIZED("Le café est fermé"));
    OK(bukva_repair(SIZED("<a href='/cafÃ©'>Le cafÃ© est fermÃ©</a>"), true, &text));
    expect(&text, SIZED("<a href='/cafÃ©'>Le café est fermé</a>"));
    OK(bukva_unescape(SIZED("&ZHcy;&copy=1"), false, &text));
    expect(&text, SIZED("Ж©=1"));
    OK(bukva_unescape(SIZED("&ZHcy;&copy=1"), true, &text));
    expect(&text, SIZED("Ж&copy=1"));
    assert(bukva_repair(SIZED("\xff"), false, &text) == BUKVA_STATUS_NOT_UTF8 && !text.data);
}

static void survives_mistakes(void) {
    bukva_text text;
    bukva_verdict verdict;
    INVALID(bukva_decode(NULL, 1, NULL, &text, NULL));
    INVALID(bukva_decode("", (size_t)-1, NULL, &text, NULL));
    INVALID(bukva_decode(SIZED("a"), NULL, NULL, &verdict));
    INVALID(bukva_sniff(SIZED("a"), NULL, NULL));
    INVALID(bukva_stream_new(NULL, NULL));
    INVALID(bukva_stream_push(NULL, SIZED("a"), &text));
    INVALID(bukva_stream_finish(NULL, &text, NULL));
    bukva_text_free(&text);
    bukva_text_free(&text);
    bukva_verdict_free(&verdict);
    bukva_text_free(NULL);
    bukva_verdict_free(NULL);
    bukva_stream_free(NULL);
    assert(!strcmp(bukva_status_message(BUKVA_STATUS_UNKNOWN_ENCODING), "unknown encoding"));
    assert(!strcmp(bukva_status_message(-1), "unknown status"));
}

int main(void) {
    assert(strchr(bukva_version(), '.'));
    decodes();
    obeys_options();
    refuses();
    streams();
    mends_text();
    survives_mistakes();
    return 0;
}
