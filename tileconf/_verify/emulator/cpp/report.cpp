// The report is a file, so that what was written outlasts a time-out. records.py reads it.
#include <fcntl.h>
#include <unistd.h>

#include <cstdarg>
#include <cstdio>

#include "device.hpp"

namespace tileconf::run {

void report(const char* format, ...)
{
    static const int file = open("report.txt", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    va_list values;
    va_start(values, format);
    if (vdprintf(file, format, values) < 0 || ::write(file, "\n", 1) != 1) _exit(1);
    va_end(values);
}

void end_run(const char* outcome, const char* message)
{
    report("stop\t%s\t%s", outcome, message);
    _exit(0);
}

} // namespace tileconf::run
