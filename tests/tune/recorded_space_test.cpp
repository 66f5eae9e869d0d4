// Tests the reading of recorded spaces, in the forms that people and spreadsheets save them in.
#include "tune/recorded_files.hpp"

#include <algorithm>
#include <filesystem>
#include <random>

using namespace clgauge;
using namespace clgauge::detail;
using namespace recorded_files;
using namespace std::string_literals;

namespace {

void check_same(const RecordedSpace& found, const RecordedSpace& wanted) {
    REQUIRE(found.space.axes.size() == wanted.space.axes.size());
    for (std::size_t i = 0; i < wanted.space.axes.size(); ++i) {
        CHECK(found.space.axes[i].name == wanted.space.axes[i].name);
        CHECK(found.space.axes[i].values == wanted.space.axes[i].values);
    }
    CHECK(found.objective == wanted.objective);
    CHECK(found.space.listed == wanted.space.listed);
    CHECK(found.values == wanted.values);
}

const char* const clean = "block,layout,ms\n1024,rows,1234.5\n16,rows,0.25\n16,cols,\n";

} // namespace

TEST_CASE("a recorded space has sorted axes, and allows only its rows") {
    const RecordedSpace recorded = space_of(clean);
    REQUIRE(recorded.space.axes.size() == 2);
    CHECK(recorded.space.axes[0].name == "block");
    CHECK(recorded.space.axes[0].values == std::vector<Value>{16, 1024});
    CHECK(recorded.space.axes[1].values == std::vector<Value>{"cols", "rows"});
    CHECK(recorded.objective == "ms");
    CHECK(recorded.space.listed == std::vector<Coordinates>{{0, 0}, {0, 1}, {1, 1}});
    CHECK(!recorded.values.at({0, 0}));
    CHECK(recorded.values.at({0, 1}) == 0.25);
    CHECK(recorded.values.at({1, 1}) == 1234.5);
    const Space copy = space_of(clean).space;
    CHECK(copy.allows({0, 0}));
    CHECK(!copy.allows({1, 0}));
}

TEST_CASE("a space as a spreadsheet saves it equals the clean one") {
    const char* const text =
        GENERATE("\uFEFFblock;layout;ms\r\n1.024;rows;1.234,5\r\n;;\r\n16,0;rows;0,25\r\n16;cols;#N/A\r\n",
                 "sep=;\nblock;layout;ms;;\n1 024;rows;1\u202F234,5;;\n16;rows;2,5E-01;;\n16;cols;;;",
                 "block\tlayout\tms\r1'024\trows\t1'234.5\r16.0\trows\t.25\r16\tcols\t\r",
                 "| block | layout | ms |\n| 1024 | rows | 1234.5 |\n| 16 | rows | 0.25 |\n| 16 | cols | NaN |\n",
                 "\"block\", \"layout\", \"ms\"\n\"1,024\", \"rows\", \"1,234.50\"\n\"16\",rows,0.25\n16,cols,\"\"\n",
                 "block,layout,ms\n1024,rows,\"1234,5\"\n\"16,0\",rows,\"0,25\"\n16,cols,-1\n",
                 "My runs,,\nRuns,32,\n,,\nblock,layout,ms\n1024,rows,1234.5\n16,rows,0.25\n16,cols,0\n",
                 "Blur, A100, May\n\nblock,layout,ms\n1024,rows,1234.5\n16,rows,0.25\n16,cols,failed\n",
                 "Blur, A100\nMay, 2024\nblock;layout;ms\n1024;rows;1234,5\n16;rows;0,25\n16;cols;inf\n",
                 "# a \"note, b, c\nblock,layout,ms\n1024,rows,1234.5\n#a,b\n16,rows,0.25\n# 8,rows,1\n16,cols,N/A\n",
                 ",block,layout,ms\n0,1024,rows,1234.5\n1,16,rows,0.25\n2,16,cols,RuntimeFailedConfig\n",
                 "block,layout,ms\n1024,rows,1234.5\n16,rows,0.25\nblock,layout,ms\n16,rows,0.250\n16,cols,error\n");
    CAPTURE(text);
    check_same(space_of(text), space_of(clean));
}

TEST_CASE("the objective names the values' column, and a note after it is no parameter") {
    check_same(space_of("block,layout,ms,note\n1024,rows,1234.5,\n16,rows,0.25,\"a, b\"\n16,cols,,\n", "MS"),
               space_of(clean));
    CHECK(contains(refusal_of(clean, "mss"), "no column is named 'mss'. Did you mean 'ms'?"));
    CHECK(contains(refusal_of("block,ms\n16,2.5\n32,1.5\n", "block"),
                   "no column beside the values, 'block', is a parameter"));
    CHECK(contains(refusal_of("x,time_ms,joules\n1,2.5,3\n"), "Say which with --objective"));
    CHECK(space_of("x,time_steps,joules\n1,2,3\n").space.axes.size() == 2);
}

TEST_CASE("a parameter's cells keep their types") {
    const auto axis = [](const std::string& rows) { return space_of("x,ms\n" + rows).space.axes[0].values; };
    CHECK(axis("auto,1\n-2,1\n0.5,1\n") == std::vector<Value>{-2, 0.5, "auto"});
    CHECK(axis("TRUE,1\nfalse,1\n") == std::vector<Value>{false, true});
    CHECK(axis("18446744073709551615,1\n") == std::vector<Value>{UINT64_MAX});
    CHECK(axis("\"16,8\",1.5\n\"8,16\",2.5\n") == std::vector<Value>{"16,8", "8,16"});
    CHECK(axis("\"#f00\",1\n\"a \"\"b\"\"\r\nc\",1\n") == std::vector<Value>{"#f00", "a \"b\"\nc"});
}

TEST_CASE("a value like 1,234 goes by the flag or by other cells, and is never guessed") {
    const auto first = [](const std::string& text, DecimalMark mark = DecimalMark::unknown) {
        return space_of(text, "", mark).values.begin()->second;
    };
    CHECK(first("x;ms\n1;1,234\n", DecimalMark::point) == 1234.0);
    CHECK(first("x;ms\n1;1,234\n", DecimalMark::comma) == 1.234);
    CHECK(first("x;ms\n1;1,234\n2;0,125\n") == 1.234);
    CHECK(first("x;ms\n1;1,234\n2;1,234,567\n") == 1234.0);
    CHECK(first("x;ms\n0,5;1,234\n") == 1.234);
    CHECK(first("x,ms\n1,1.234\n") == 1.234);
    CHECK(contains(refusal_of("x;ms\n1;7\n2;1,234\n"),
                   "line 3: '1,234' may be 1234 or 1.234. Say which with --decimal="));
    CHECK(contains(refusal_of("x;ms\n1;1.234\n"), "--decimal="));
    CHECK(contains(refusal_of("x;ms\n1;1,234\n2;1,5\n3;1.5\n"), "--decimal="));
    CHECK(contains(refusal_of("x;ms\n1;1,5\n", "", DecimalMark::point), "'1,5' is no number with --decimal=point"));
}

TEST_CASE("a file that is no space is refused with its name, the line and the cause") {
    const auto [text, cause] = GENERATE(table<std::string, std::string>({
        {"", "it has no rows"},
        {"x,ms\n", "line 1: no row follows the header"},
        {"16,1.5\n32,2.5\n", "it has no header"},
        {"x ms\n1 2\n", "Separate the cells by commas"},
        {"x,x,ms\n1,2,3\n", "line 1: two columns are named 'x'"},
        {"x,ms\n1,2,5\n2,3,5\n", "line 2: the row that ends in '5' has 3 cells"},
        {"x,y,ms\r\n\r\n1,2,3\r\n1,4\r\n", "line 4: the row that ends in '4' has 2 cells"},
        {"x,ms\n1,2\n2,3\n\nof,least,most\nms,2,3\n", "line 5: the row that ends in 'most' has 3 cells"},
        {"x,ms\n=\"16\",2\n32,3\n", "line 2: '=\"16\"' is the only text"},
        {"x,ms\n1,2\n2,#3\n", "line 3: '#3' in the column 'ms' is no number"},
        {"x,,ms\n1,2,3\n", "line 2: '2' is in column 2, which has no name"},
        {"x,ms\n1,2\n2,3 ms\n", "line 3: '3 ms' in the column 'ms' is no number"},
        {"x,ms\nrows,fast\ncols,3\n", "line 2: 'fast' in the column 'ms' is no number"},
        {"x,ms\n16,2\n16.0,3\n", "line 3: this point has the value '3' here and '2' on line 2"},
        {"x,y,ms\n1,,2\n", "line 2: the parameter 'y' is empty"},
        {"x,ms\n1,2\n2,3\nTotal,5\n", "line 4: 'Total' is the only text"},
        {"x,ms\n-,-\n1,2\n", "line 2: '-' is the only text"},
        {"x,ms\nred,2\n#f00,3\n", "line 3: '#f00' may start a comment or a point"},
        {"x,ms\n1,2\n\"2,3\n3,4\n", "line 3: a quote"},
        {"x,ms\n1,\n2,0\n", "no point has a value"},
        {"\x1F\x8B\x08\0"s, "gzip"},
        {"BZh91AY&SY", "bzip2 -dc"},
        {"<?xml version=\"1.0\"?>\n<Results/>", "it is XML"},
        {"PK\x03\x04\x14\0"s, "xlsx"},
        {"\xFF\xFEx\0"s, "UTF-16"},
        {"x\0,\0"s, "UTF-16"},
    }));
    const std::string message = refusal_of(text);
    CAPTURE(text, message);
    CHECK(contains(message, "space.csv"));
    CHECK(contains(message, cause));
}

TEST_CASE("a recorded space has at most 64 parameters and 256 MiB") {
    std::string header;
    std::string row;
    for (int i = 0; i < 64; ++i) {
        header += "p" + std::to_string(i) + ",";
        row += "1,";
    }
    CHECK(space_of(header + "ms\n" + row + "1\n").space.axes.size() == 64);
    CHECK(contains(refusal_of(header + "q,ms\n" + row + "1,1\n"), "65 parameters"));
    const SpaceFile file{clean};
    std::filesystem::resize_file(file.path, (256U << 20U) + 1);
    CHECK(contains(error_of([&] { read_recorded_space(file.path, "", DecimalMark::unknown); }), "256 MiB"));
}

TEST_CASE("neither the order of rows nor any mix of forms changes a recorded space") {
    std::mt19937 random{7};
    const auto pick = [&](std::initializer_list<const char*> choices) -> std::string {
        return choices.begin()[random() % choices.size()];
    };
    std::vector<std::vector<std::string>> rows;
    rows.reserve(24);
    for (int i = 0; i < 24; ++i) {
        rows.push_back({std::to_string(8 << (i % 4)), i % 8 < 4 ? "rows" : "cols", std::to_string(i / 8) + ".5",
                        i % 5 == 0 ? "" : std::to_string(random() % 5000) + ".25"});
    }
    std::string plain = "x,layout,scale,ms\n";
    for (const auto& row : rows) {
        plain += row[0] + "," + row[1] + "," + row[2] + "," + row[3] + "\n";
    }
    const RecordedSpace wanted = space_of(plain);
    for (int round = 0; round < 100; ++round) {
        const std::string separator = pick({",", ";", "\t", "|"});
        const std::string end = pick({"", separator.c_str()}).append(pick({"\n", "\r\n", "\r"}));
        const char mark = pick({".", ","}).front();
        const std::string quote = separator.front() == mark ? "\"" : pick({"", "\""});
        std::string text = pick({"", "\uFEFF"});
        text += pick({"", "Blur, tuned\n", "# a; b, c\n"});
        const auto write = [&](const std::vector<std::string>& row) {
            for (std::size_t i = 0; i < row.size(); ++i) {
                std::string cell = row[i];
                std::replace(cell.begin(), cell.end(), '.', mark);
                text.append(pick({"", " "})).append(quote).append(cell).append(quote);
                text += i + 1 < row.size() ? separator : end;
            }
            text += pick({"", "", end.c_str()});
        };
        write({"x", "layout", "scale", "ms"});
        std::shuffle(rows.begin(), rows.end(), random);
        std::for_each(rows.begin(), rows.end(), write);
        CAPTURE(text);
        check_same(space_of(text), wanted);
    }
}

TEST_CASE("a damaged space is read or refused with an Error") {
    std::mt19937 random{7};
    const std::string letters = ",;\t|\"\r\n#. 1e-";
    for (int round = 0; round < 500; ++round) {
        std::string text = clean;
        for (int edit = 0; edit < 4; ++edit) {
            const std::size_t place = random() % (text.size() + 1);
            text.erase(place, random() % 6);
            text.insert(place, 1, letters[random() % letters.size()]);
        }
        CAPTURE(text);
        CHECK_NOTHROW(refusal_of(text));
    }
}
