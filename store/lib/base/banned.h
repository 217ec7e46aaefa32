/* Included ahead of every source file, so that an unsafe call fails the build. */
#ifndef PB_BASE_BANNED_H
#define PB_BASE_BANNED_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#undef strcpy
#undef strcat
#undef strncpy
#undef strncat
#undef sprintf
#undef vsprintf
#undef strtok
#undef atoi
#undef atol
#undef atof
#undef system
#undef popen

#define strcpy(...) banned_use_a_strbuf
#define strcat(...) banned_use_a_strbuf
#define strncpy(...) banned_use_a_strbuf
#define strncat(...) banned_use_a_strbuf
#define sprintf(...) banned_use_a_strbuf
#define vsprintf(...) banned_use_a_strbuf
#define strtok(...) banned_use_text_split
#define atoi(...) banned_use_integer_parse
#define atol(...) banned_use_integer_parse
#define atof(...) banned_use_number_parse
#define system(...) banned_use_child_run
#define popen(...) banned_use_child_start

#endif
