// Tests that an output file is whole at every moment, and harms nothing around it.
#include "os/input_file.hpp"
#include "os/output_file.hpp"
#include "os/temporary_folder.hpp"
#include "support/catch.hpp"

#include <fstream>

using namespace clgauge::detail;
namespace fs = std::filesystem;

TEST_CASE("a growing file is whole after each step, and leaves nothing beside it") {
    const TemporaryFolder temporary;
    const fs::path folder = temporary.path();
    {
        OutputFile file{folder / "out"};
        std::string front;
        for (char step = 'a'; step <= 'z'; ++step) {
            front.append(10'000, step);
            const std::string tail(static_cast<std::size_t>('z' - step) * 1000, '.');
            while (!file.grow(front, tail)) {
            }
            REQUIRE((read_file(folder / "out", SIZE_MAX) == front + tail));
        }
        file.replace("done");
    }
    CHECK(read_file(folder / "out", SIZE_MAX) == "done");
    CHECK(std::distance(fs::directory_iterator{folder}, {}) == 1);
}

TEST_CASE("checking a path harms nothing, and a link and its file's mode survive a write") {
    const TemporaryFolder temporary;
    const fs::path folder = temporary.path();
    std::ofstream{folder / "old"} << "kept";
    fs::permissions(folder / "old", fs::perms::owner_read | fs::perms::owner_write);
    fs::create_symlink("old", folder / "link");
    OutputFile file{folder / "link"};
    CHECK(read_file(folder / "old", SIZE_MAX) == "kept");
    file.replace("new");
    CHECK(fs::is_symlink(folder / "link"));
    CHECK(read_file(folder / "old", SIZE_MAX) == "new");
    CHECK(fs::status(folder / "old").permissions() == (fs::perms::owner_read | fs::perms::owner_write));
    CHECK(contains(error_of([&] { OutputFile{folder / "no/such"}; }), "Create its folder"));
    CHECK(contains(error_of([&] { OutputFile{folder}; }), "Name a file"));
}
