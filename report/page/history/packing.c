#include "report/page/history/packing.h"

enum { BASE = 32 };

static void add_digits(struct strbuf *out, uint64_t number)
{
    static const char alphabet[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (; number >= BASE; number /= BASE)
        strbuf_add_char(out, alphabet[BASE + number % BASE]);
    strbuf_add_char(out, alphabet[number]);
}

void strbuf_add_packed(struct strbuf *out, const int64_t *integers, size_t count)
{
    for (size_t first = 0, end; first < count; first = end) {
        int64_t difference = integers[first] - (first ? integers[first - 1] : 0);
        for (end = first + 1; end < count && integers[end] - integers[end - 1] == difference;)
            end++;
        bool is_repeated = end - first > 1;
        add_digits(out, 4 * (uint64_t)llabs(difference) + (difference < 0 ? 2 : 0) + is_repeated);
        if (is_repeated)
            add_digits(out, end - first - 1);
    }
}
