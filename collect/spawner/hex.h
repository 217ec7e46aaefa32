/* Requests and replies as text that any launcher passes on. Zeros at the end are left out. */
#ifndef PB_SPAWNER_HEX_H
#define PB_SPAWNER_HEX_H

#include <stddef.h>

/* The text needs room for twice the size, and a NUL. Returns its length. */
static inline size_t hex_encode(char *text, const void *data, size_t size)
{
    const unsigned char *bytes = data;
    while (size > 1 && !bytes[size - 1])
        size--;
    for (size_t i = 0; i < 2 * size; i++)
        text[i] = "0123456789abcdef"[i % 2 ? bytes[i / 2] & 15 : bytes[i / 2] >> 4];
    text[2 * size] = '\0';
    return 2 * size;
}

static inline void hex_decode(void *data, size_t size, const char *text)
{
    unsigned char *bytes = memset(data, 0, size);
    for (size_t i = 0; i < 2 * size && text[i]; i++)
        bytes[i / 2] |= (unsigned char)(((text[i] <= '9' ? text[i] - '0' : text[i] - 'a' + 10) & 15)
                                        << (i % 2 ? 0 : 4));
}

#endif
