// Tests that a kernel's hash follows the files that its source includes.
#include "opencl/included_files.hpp"
#include "os/temporary_folder.hpp"
#include "support/rig.hpp"

#include <fstream>
#include <random>
#include <sys/stat.h>

using clgauge::detail::hash_of_included;
using clgauge::detail::included_names;

namespace {

struct Headers {
    void write(const std::string& name, const std::string& text) const {
        const std::filesystem::path file = folder.path() + '/' + name;
        std::filesystem::create_directories(file.parent_path());
        std::ofstream{file} << text;
    }

    clgauge::detail::TemporaryFolder folder;
    std::string option = "-I " + folder.path();
};

} // namespace

TEST_CASE("includes are found however they are spaced") {
    CHECK(included_names("#include \"a.h\"\r\n  #\tinclude<b/c d.h>\n#define x\n#include NAME\n#include \"cut") ==
          std::vector<std::string>{"a.h", "b/c d.h", "cut"});
}

TEST_CASE("the hash of an included file is the same with every standard library") {
    const Headers headers;
    headers.write("top.h", "foobar");
    CHECK(hash_of_included({"top.h"}, headers.option) == 0x85944171f73967e8U * 0x9E3779B97F4A7C15U);
}

TEST_CASE("an edit changes the hash, at any depth and under any spelling of -I") {
    const Headers headers;
    const std::string root = headers.folder.path();
    headers.write("a b/top.h", "#include \"inner/middle.h\"");
    headers.write("a b/inner/middle.h", "#include \"last.h\"\n#include \"../top.h\"");
    headers.write("plain/top.h", "#include <../a b/top.h>");
    for (const std::string& options : {"-I" + root + "/plain", "-DX=-I  -I " + root + "/plain -w",
                                       "-I \"" + root + "/a b\"", "-I/nowhere\n-I\"" + root + "/a b\" -w"}) {
        INFO(options);
        headers.write("a b/inner/last.h", "one");
        const std::uint64_t before = hash_of_included({"top.h"}, options);
        headers.write("a b/inner/last.h", "two");
        CHECK(hash_of_included({"top.h"}, options) != before);
        headers.write("a b/inner/last.h", "one");
        CHECK(hash_of_included({"top.h"}, options) == before);
    }
}

TEST_CASE("what is missing or no plain file is not read, and errno is kept") {
    const Headers headers;
    REQUIRE(mkfifo((headers.folder.path() + "/pipe.h").c_str(), 0600) == 0);
    errno = EDOM;
    const std::uint64_t hash = hash_of_included({"pipe.h", "missing.h", "", "/dev/zero"}, headers.option);
    const int after = errno;
    CHECK(hash == 0);
    CHECK(after == EDOM);
}

TEST_CASE("any mix of pieces gives names of one line, and options that name no file") {
    const std::array pieces{"#", "include", " ", "\t", "\n", "\"", "<", ">", "-I", "no_such_folder"};
    std::mt19937 random{1};
    for (int round = 0; round < 2000; ++round) {
        std::string text;
        for (auto count = random() % 30; count > 0; --count) {
            text += pieces.at(random() % pieces.size());
        }
        for (const std::string& name : included_names(text)) {
            REQUIRE(name.find_first_of("\n\">") == std::string::npos);
        }
        REQUIRE(hash_of_included({"no_such_header.h"}, text) == 0);
    }
}

TEST_CASE("one source with two versions of its header is two programs", "[driver]") {
    const Headers headers;
    Rig rig;
    const auto kernel_with = [&](const char* header) {
        headers.write("generated.h", header);
        return rig.kernel("k_100", "#include \"generated.h\"", headers.option.c_str());
    };
    const std::array kernels{kernel_with("one"), kernel_with("two"), kernel_with("one")};
    const clgauge::MeasurementsMap map = rig.measure([&] {
        for (cl_kernel kernel : kernels) {
            rig.launch(kernel);
        }
    });
    CHECK(raw(map, "OpenCLTimer/k_100 {program 1}") == Integers{200});
    CHECK(raw(map, "OpenCLTimer/k_100 {program 2}") == Integers{100});
}
