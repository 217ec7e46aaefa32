#include "store/lib/notation/color.h"

#include <math.h>
#include <strings.h>

#include "store/lib/base/memory.h"

/* With the values that CSS gives them. */
static const struct {
    const char *name;
    uint32_t rgb;
} named[] = {
    {"black", 0x000000},  {"blue", 0x0000ff},   {"brown", 0xa52a2a},   {"crimson", 0xdc143c},
    {"cyan", 0x00ffff},   {"gold", 0xffd700},   {"gray", 0x808080},    {"green", 0x008000},
    {"grey", 0x808080},   {"lime", 0x00ff00},   {"magenta", 0xff00ff}, {"maroon", 0x800000},
    {"navy", 0x000080},   {"olive", 0x808000},  {"orange", 0xffa500},  {"pink", 0xffc0cb},
    {"purple", 0x800080}, {"red", 0xff0000},    {"silver", 0xc0c0c0},  {"steelblue", 0x4682b4},
    {"teal", 0x008080},   {"violet", 0xee82ee}, {"white", 0xffffff},   {"yellow", 0xffff00},
};

bool color_parse(const char *text, uint32_t *rgb)
{
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        *rgb = named[i].rgb;
        if (strcasecmp(text, named[i].name) == 0)
            return true;
    }
    size_t digits = *text == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    if ((digits != 3 && digits != 6) || text[digits + 1])
        return false;
    *rgb = (uint32_t)strtoul(text + 1, NULL, 16);
    if (digits == 3)
        *rgb = ((*rgb & 0xf00) << 8 | (*rgb & 0xf0) << 4 | (*rgb & 0xf)) * 0x11;
    return true;
}

uint32_t color_mix(uint32_t from, uint32_t to, double share)
{
    uint32_t rgb = 0;
    for (int shift = 0; shift < 24; shift += 8)
        rgb |= (uint32_t)lround((from >> shift & 0xff) * (1 - share) + (to >> shift & 0xff) * share)
               << shift;
    return rgb;
}

double color_lightness(uint32_t rgb)
{
    return (0.299 * (rgb >> 16 & 0xff) + 0.587 * (rgb >> 8 & 0xff) + 0.114 * (rgb & 0xff)) / 0xff;
}
