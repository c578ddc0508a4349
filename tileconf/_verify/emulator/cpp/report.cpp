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

void stop(Outcome outcome, const char* format, ...)
{
    constexpr const char* words[] = {"out-of-bounds", "deadlock", "fault", "no-model", "broken-machine"};
    char message[400];
    va_list values;
    va_start(values, format);
    std::vsnprintf(message, sizeof message, format, values);
    va_end(values);

    const char* word = words[static_cast<int>(outcome)];
    const auto [x, y, z] = position.workgroup;
    if (position.thread < 0 || outcome == Outcome::no_model) report("stop\t%s\t%s", word, message);
    else report("stop\t%s\tthread %d of workgroup (%u, %u, %u) %s", word, position.thread, x, y, z, message);
    _exit(0);
}

} // namespace tileconf::run
