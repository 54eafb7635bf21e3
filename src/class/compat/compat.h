/* What Turbo C's and Microsoft's standard headers have beyond ours. It is included only after a plain build has failed. */
#ifndef NEHMEN_COMPAT_H
#define NEHMEN_COMPAT_H
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#if !defined __cplusplus && __STDC_VERSION__ < 202311L
#define bool _Bool
#define true 1
#define false 0
#endif

/* On DOS and Windows these two drop the rest of the typed line. As macros they would miss C++'s std::fflush. */
__attribute__((weak)) int fflush(FILE *file)
{
    if (file != stdin)
        return fflush_unlocked(file);
    __fpurge(file);
    return 0;
}

__attribute__((weak)) void rewind(FILE *file)
{
    if (file == stdin)
        __fpurge(file);
    else
        fseek(file, 0, SEEK_SET);
    clearerr(file);
}

static inline char *nehmen_map(char *text, int (*map)(int))
{
    for (char *at = text; *at; at++)
        *at = (char)map((unsigned char)*at);
    return text;
}

static inline char *nehmen_gets(char *line, int size)
{
    if (!fgets(line, size, stdin))
        return NULL;
    line[strcspn(line, "\n")] = 0;
    return line;
}

/* scanf_s takes a size after each buffer, so the format is read one conversion at a time. */
static inline int nehmen_scanf_s(const char *format, ...)
{
    va_list arguments;
    int stored = 0;
    va_start(arguments, format);
    while (*format) {
        char part[256];
        const char *end = format + strcspn(format, "%");
        int stores = *end && end[1] != '%' && end[1] != '*';
        if (*end)
            end += 1 + strspn(end + 1, "*0123456789hlLjzt");
        char kind = *end;
        if (kind == '[')
            end += 1 + strcspn(end + 1, "]");
        end += *end != 0;
        snprintf(part, sizeof part, "%.*s", (int)(end - format), format);
        int got = scanf(part, stores ? va_arg(arguments, void *) : NULL);
        if (stores && strchr("cs[", kind))
            (void)va_arg(arguments, unsigned);
        if (stores && got != 1) {
            stored = stored ? stored : got;
            break;
        }
        stored += stores;
        format = end;
    }
    va_end(arguments);
    return stored;
}

#define strlwr(text) nehmen_map(text, tolower)
#define strupr(text) nehmen_map(text, toupper)
#define _strlwr strlwr
#define _strupr strupr
#define stricmp strcasecmp
#define _stricmp strcasecmp
#define strcmpi strcasecmp
#define scanf_s nehmen_scanf_s
#define printf_s printf
#define sprintf_s snprintf
#define gets_s nehmen_gets
#define strcpy_s(to, size, from) (snprintf(to, size, "%s", from) < 0)
#define __int64 long long
#endif
