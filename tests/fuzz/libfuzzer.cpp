// Hands libFuzzer the target that FUZZ_TARGET names, and its seeds in the folder FUZZ_CORPUS. Without, lists them all.
#include "fuzz/mutate.hpp"
#include "fuzz/targets.hpp"
#include "os/this_process.hpp"

#include <clgauge/error.hpp>

#include <filesystem>
#include <fstream>
#include <iostream>

namespace {
const fuzz::Target* chosen = nullptr;
}

extern "C" {

std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t room);

int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
    using clgauge::detail::environment_variable;
    for (const fuzz::Target& target : fuzz::targets()) {
        chosen = target.name == environment_variable("FUZZ_TARGET") ? &target : chosen;
    }
    if (chosen == nullptr) {
        for (const fuzz::Target& target : fuzz::targets()) {
            std::cout << target.name << '\n';
        }
        std::exit(0);
    }
    if (const auto corpus = environment_variable("FUZZ_CORPUS")) {
        std::filesystem::create_directories(*corpus);
        for (std::size_t i = 0; i < chosen->seeds.size(); ++i) {
            std::ofstream{*corpus + "/seed" + std::to_string(i), std::ios::binary} << chosen->seeds[i];
        }
    }
    return 0;
}

std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t room, unsigned seed) {
    std::mt19937 random{seed};
    return random() % 2 == 0 ? LLVMFuzzerMutate(data, size, room)
                             : fuzz::mutated({data, size}, random).copy(data, room);
}

int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    try {
        chosen->run({data, size});
    } catch (const clgauge::Error&) {
        // A refusal is in order.
    }
    return 0;
}

} // extern "C"
