/* Copies standard input to standard output as UTF-8, and says what encoding it was in.
 *
 *     cc decode.c $(pkg-config --cflags --libs bukva) -o decode
 *     ./decode text/plain < subtitles.srt
 */

#include <stdio.h>

#include <bukva.h>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

static void print_and_free(bukva_text *text) {
    if (text->length > 0) {
        fwrite(text->data, 1, text->length, stdout);
    }
    bukva_text_free(text);
}

int main(int argc, char **argv) {
#ifdef _WIN32
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
#endif
    bukva_options options = {0};
    options.content_type = argc > 1 ? argv[1] : NULL;

    bukva_stream *stream;
    bukva_text text;
    char bytes[65536];
    size_t length;
    bukva_status status = bukva_stream_new(&options, &stream);
    while (status == BUKVA_STATUS_OK && (length = fread(bytes, 1, sizeof bytes, stdin)) > 0) {
        status = bukva_stream_push(stream, bytes, length, &text);
        print_and_free(&text);
    }

    bukva_verdict verdict = {0};
    if (status == BUKVA_STATUS_OK) {
        status = bukva_stream_finish(stream, &text, &verdict);
        print_and_free(&text);
    }
    bukva_stream_free(stream);

    int exit_status = 2;
    if (status != BUKVA_STATUS_OK) {
        fprintf(stderr, "decode: %s\n", bukva_status_message(status));
    } else if (fflush(stdout) != 0 || ferror(stdin) || ferror(stdout)) {
        perror("decode");
    } else {
        fprintf(stderr, "%s (%s, %.0f%%)\n%s", verdict.encoding, verdict.source,
                100.0 * verdict.confidence, verdict.notes.data);
        exit_status = 0;
    }
    bukva_verdict_free(&verdict);
    return exit_status;
}
