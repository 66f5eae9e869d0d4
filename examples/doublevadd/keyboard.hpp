// Reads typed lines without holding up the loop.
#pragma once

#include <poll.h>
#include <string>
#include <unistd.h>
#include <utility>
#include <vector>

class Keyboard {
public:
    /// Returns the lines that have been completed since the last call.
    std::vector<std::string> lines() {
        std::vector<std::string> complete;
        pollfd input{STDIN_FILENO, POLLIN, 0};
        char letter = 0;
        for (int i = 0; i < max_bytes && poll(&input, 1, 0) > 0 && read(input.fd, &letter, 1) == 1; ++i) {
            if (letter == '\n') {
                complete.push_back(std::exchange(line_, {}));
            } else {
                line_ += letter;
            }
        }
        return complete;
    }

private:
    static constexpr int max_bytes = 256; // There is a limit because a pipe may never run dry.
    std::string line_;
};
