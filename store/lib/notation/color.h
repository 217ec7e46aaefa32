/* Colours, as campaigns and styles give them. */
#ifndef PB_NOTATION_COLOR_H
#define PB_NOTATION_COLOR_H

#include <stdbool.h>
#include <stdint.h>

/* "#rrggbb", "#rgb" or a common name, as 0xrrggbb. */
bool color_parse(const char *text, uint32_t *rgb);
/* So far on the way from one colour to the other, from 0 to 1. */
uint32_t color_mix(uint32_t from, uint32_t to, double share);
/* The grey that it is printed as, from 0 for black to 1 for white. */
double color_lightness(uint32_t rgb);

#endif
