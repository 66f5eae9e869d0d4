// The peak memory of this program alone: getrusage would count that of the process which started it.
#pragma once

#include <fstream>
#include <stdexcept>
#include <string>

inline unsigned long peak_kib() {
    std::ifstream status{"/proc/self/status"};
    for (std::string word; status >> word;) {
        if (word == "VmHWM:" && status >> word) {
            return std::stoul(word);
        }
    }
    throw std::runtime_error{"/proc/self/status has no VmHWM"};
}
