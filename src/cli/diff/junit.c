// The results of `cleave diff` as JUnit XML, which CI services show test by test.
#include "cli/diff/diff.h"
#include "cli/output.h"

#include <stdlib.h>

// XML has no way to write most control characters, and a CI log would pass on the others.
static void print_attribute(FILE *to, const char *key, const char *value)
{
    fprintf(to, " %s=\"", key);
    while (*value) {
        const char *start = value;
        uint32_t code;
        bool is_safe = clv_text_next(&value, &code);
        if (strchr("<>&\"\t\n\r", *start))
            fprintf(to, "&#%d;", *start);
        else if (is_safe)
            fwrite(start, 1, (size_t)(value - start), to);
        else
            fputs(code == 0xFFFD ? "\xEF\xBF\xBD" : "?", to);
    }
    fputc('"', to);
}

static void print_case(FILE *to, const diff_result *result)
{
    fputs("    <testcase classname=\"cleave.diff\"", to);
    print_attribute(to, "name", result->name);
    if (result->state == DIFF_PASSED || result->state == DIFF_UPDATED) {
        fputs("/>\n", to);
        return;
    }
    char text[DIFF_SUMMARY_SIZE];
    fprintf(to, ">\n      <%s", result->state == DIFF_ERROR ? "error" : "failure");
    print_attribute(to, "message", diff_summarise(result, text));
    fputs("/>\n    </testcase>\n", to);
}

static bool print_suite(FILE *to, const diff_results *results)
{
    fprintf(to,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            "  <testsuite name=\"cleave diff\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\">\n",
            results->count, diff_count_failures(results), diff_count(results, DIFF_ERROR));
    for (size_t i = 0; i < results->count; i++)
        print_case(to, &results->items[i]);
    fputs("  </testsuite>\n</testsuites>\n", to);
    return !ferror(to);
}

bool diff_write_junit(cli_job *job, const diff_results *results)
{
    char *text = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&text, &size);
    bool ok = memory && print_suite(memory, results);
    if ((memory && fclose(memory) != 0) || !ok)
        ok = cli_fail_memory(&job->error);
    cli_output output = {0};
    ok = ok && cli_output_open(job, job->options->junit, false, &output) &&
         output.writer.write(output.writer.user, text, size, &job->error);
    free(text);
    return cli_output_close(job, &output, ok);
}
