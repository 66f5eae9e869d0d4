#include "os/output_file.hpp"
#include "support/catch.hpp"

#include <fstream>
#include <iterator>
#include <unistd.h>

using namespace clgauge::detail;
namespace fs = std::filesystem;

namespace {

struct Folder {
    Folder() { fs::create_directories(path); }
    ~Folder() {
        std::error_code ignored;
        fs::remove_all(path, ignored);
    }
    fs::path path = fs::temp_directory_path() / ("clgauge-test-" + std::to_string(getpid()));
};

std::string content_of(const fs::path& path) {
    std::ifstream file{path};
    return {std::istreambuf_iterator<char>{file}, {}};
}

} // namespace

TEST_CASE("a growing file is whole after each step, and leaves nothing beside it") {
    const Folder folder;
    {
        OutputFile file{folder.path / "out"};
        std::string front;
        for (char step = 'a'; step <= 'z'; ++step) {
            front.append(10'000, step);
            const std::string tail(static_cast<std::size_t>('z' - step) * 1000, '.');
            while (!file.grow(front, tail)) {
            }
            REQUIRE((content_of(folder.path / "out") == front + tail));
        }
        file.replace("done");
    }
    CHECK(content_of(folder.path / "out") == "done");
    CHECK(std::distance(fs::directory_iterator{folder.path}, {}) == 1);
}

TEST_CASE("checking a path harms nothing, and a link and its file's mode survive a write") {
    const Folder folder;
    std::ofstream{folder.path / "old"} << "kept";
    fs::permissions(folder.path / "old", fs::perms::owner_read | fs::perms::owner_write);
    fs::create_symlink("old", folder.path / "link");
    OutputFile file{folder.path / "link"};
    CHECK(content_of(folder.path / "old") == "kept");
    file.replace("new");
    CHECK(fs::is_symlink(folder.path / "link"));
    CHECK(content_of(folder.path / "old") == "new");
    CHECK(fs::status(folder.path / "old").permissions() == (fs::perms::owner_read | fs::perms::owner_write));
    CHECK(contains(error_of([&] { OutputFile{folder.path / "no/such"}; }), "Create its folder"));
    CHECK(contains(error_of([&] { OutputFile{folder.path}; }), "Name a file"));
}
