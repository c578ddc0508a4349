// Words why a run cannot go on.
#include <cstdarg>
#include <cstdio>

#include "device.hpp"

namespace tileconf::run {

void stop(Outcome outcome, const char* format, ...)
{
    constexpr const char* words[] = {"out-of-bounds", "deadlock", "fault", "no-model", "broken-machine"};
    char message[1000];
    int length = 0;
    if (position.thread >= 0 && outcome != Outcome::no_model) {
        const auto [x, y, z] = position.workgroup;
        length = std::snprintf(message, sizeof message, "thread %d of workgroup (%u, %u, %u) ", position.thread, x, y, z);
    }
    va_list values;
    va_start(values, format);
    std::vsnprintf(message + length, sizeof message - length, format, values);
    va_end(values);
    end_run(words[static_cast<int>(outcome)], message);
}

} // namespace tileconf::run
