#include "instruments/opencl_timer/variant_labels.hpp"
#include "os/program_name.hpp"
#include "os/secrets.hpp"
#include "os/shell_words.hpp"
#include "results/text.hpp"
#include "support/catch.hpp"

#include <random>

using namespace clgauge::detail;
using Words = std::vector<std::string>;

namespace {

/// In each of these commands, § stands for a secret.
const std::vector<Words> commands_with_secrets{
    {"--api-key=§"},
    {"--password", "§"},
    {"-passwd", "§", "-v"},
    {"env", "HF_TOKEN=§", "prog"},
    {"PGPASSWORD=§"},
    {"MYSQL_PWD=§"},
    {"DB_PASS=§"},
    {"AWS_SECRET_ACCESS_KEY=§"},
    {"SECRET_KEY_BASE=§"},
    {"TOKEN_2=§"},
    {"OPENAI_KEY=§"},
    {"--key", "§"},
    {"--openAIApiKey=§"},
    {"--PassWord=§"},
    {"-Ddb.Passphrase=§"},
    {"--credentials", "§"},
    {"--cookie", "§"},
    {"--auth", "Bearer", "§"},
    {"--env=GITHUB_TOKEN=§"},
    {"--set", "client.secret=§"},
    {"curl", "-u", "me:§"},
    {"rtsp://user:§@camera:554/stream"},
    {"--source=https://me@example.org:§@host/a"},
    {"redis://:§@host"},
    {"https://host/v1?size=3&access_token=§&n=2"},
    {"https://host/blob?sig=§"},
    {"-H", "Authorization: Bearer §"},
    {"-H", "X-Api-Key:§"},
    {"--header=Cookie: §"},
    {"Server=db;PWD=§;Port=1"},
    {"sh", "-c", "TOKEN=§ ./prog --size=3 --password § && echo done"},
    {"sh", "-ec", "prog --token='§'; prog \"--secret=§\" --api-key \"§\" -n 3"},
    {"sh", "-c", "curl -H 'Authorization: Basic §' -u me:§ host"},
    {"sh", "-c", R"(prog --config "{\"token\": \"§\", \"n\": 3}")"},
    {"rtspsrc location=rtsp://a:§@cam/1 user-pw=§ ! decodebin ! fakesink"},
    {R"({"apiKey":"§","size":3,"db":{"password": "§"},"args":["--token", "§"]})"},
    {"python3", "-c", "login(token='§', retries=3); password = \"§\""},
};

Words filled(Words words, const std::string& secret) {
    const std::string mark = "§";
    for (std::string& word : words) {
        for (std::size_t at = word.find(mark); at != std::string::npos; at = word.find(mark, at)) {
            word.replace(at, mark.size(), secret);
        }
    }
    return words;
}

const Words harmless_words{"--max-tokens=512",
                           "--max-token=512",
                           "--eos-token=</s>",
                           "--tokenizer=bpe",
                           "--token-count=5",
                           "--tokens=a,b",
                           "--password-file=path",
                           "--passwordFile=path",
                           "--api-key-env=NAME",
                           "--author=me",
                           "PWD=/home/me",
                           "--key-frame=3",
                           "--key=3",
                           "--sort-key=name",
                           "--keys=many",
                           "--monkey=yes",
                           "--render-pass=shadow",
                           "--pass=2",
                           "--auth=none",
                           "--token=",
                           "--api-key={key}",
                           "rtsp://user:{password}@host",
                           "ssh://git@host/repo",
                           "http://host:8080/model@v2",
                           "http://host:{port}/model@v2",
                           "http://[::1]/a@b",
                           "ssh://git@host:22/a@b",
                           "auth:latest",
                           "hf_model_benchmark_large_v2.py",
                           "Suite/token: it failed",
                           "if token == 3: pass",
                           "it's",
                           ""};

} // namespace

TEST_CASE("a secret is masked, and all around it stays") {
    for (const Words& command : commands_with_secrets) {
        CHECK(masked(filled(command, "s3cr3t-Value")) == filled(command, "***"));
    }
    CHECK(command_text({"prog", "--token=abc", "a b"}) == "prog '--token=***' 'a b'");
}

TEST_CASE("a secret is masked whole, whatever characters it has") {
    CHECK(masked({"--password", "a b'c", "PASSWORD=a b;c", "--token=\"x\" y"}) ==
          Words{"--password", "***", "PASSWORD=***", "--token=***"});
    CHECK(masked({"rtsp://me:p@ss:w@rd@host/x", "rtsp://me:a/b#c@host/x"}) == Words(2, "rtsp://me:***@host/x"));
    CHECK(masked_text(R"(a --token=x\ y b --token=x"y z"w c --token 'it'\''s' d)") ==
          "a --token=*** b --token=*** c --token *** d");
    CHECK(masked_text(R"({"secret": "a\"b c", "passwords": ["x]", "y"], "token": 12345, "n": 1})") ==
          R"({"secret": "***", "passwords": ***, "token": ***, "n": 1})");
}

TEST_CASE("a password in a URL reaches to the last at sign") {
    CHECK(masked({"rtsp://admin:P@ss/w0rd@10.0.0.1/s", "rtsp://admin:P@ss#1@10.0.0.1/s"}) ==
          Words(2, "rtsp://admin:***@10.0.0.1/s"));
    CHECK(masked_text("Get@url=rtsp%3A//me%3AP%40ss/w0rd%40host/s:n=2") == "Get@url=rtsp%3A//me%3A***%40host/s:n=2");
}

TEST_CASE("a password may start with a dash") {
    CHECK(masked({"--password", "-Xy12abc", "--key", "-size"}) == Words{"--password", "***", "--key", "-size"});
    CHECK(masked_text("a --password -Xy12abc --token '-Xy' --token -v b") ==
          "a --password *** --token '***' --token -v b");
    CHECK(masked_text("a -password -token abc d") == "a -password *** *** d");
}

TEST_CASE("an ambiguous name has one rule for flags and parameters") {
    const auto check = [](const std::string& name, const std::string& value, const std::string& shown) {
        const auto command = [&](const std::string& each) {
            return Words{"--" + name + "=" + each, "--" + name, each, "--set", name + "=" + each};
        };
        CHECK(masked(command(value)) == command(shown));
        CHECK(masked_value(name, value, ValueOrigin::alone) == shown);
    };
    for (const char* const name : {"key", "pass", "auth"}) {
        for (const char* const value : {"forward", "backward_and_update", "certs/a1.pem", "uint32", "float4", "4096"}) {
            check(name, value, value);
        }
        for (const char* const value : {"hunter2", "123456", "me:word", "hf_abcdefghijklmnopqrstuv"}) {
            check(name, value, "***");
        }
    }
    check("db_pass", "swordfish", "***");
    check("pw", "swordfish", "***");
    CHECK(masked({"--auth", "Bearer", "abc", "--auth=Basic abc"}) ==
          Words{"--auth", "Bearer", "***", "--auth=Basic ***"});
}

TEST_CASE("a token of a known service is masked under any name") {
    const std::string tail = "0123456789abcdefABCDEF";
    CHECK(masked({"hf_" + tail, "--x=sk-proj-" + tail, "https://ghp_" + tail + "@host/a"}) ==
          Words{"***", "--x=***", "https://***@host/a"});
}

TEST_CASE("words that only resemble a secret stay") {
    CHECK(masked(harmless_words) == harmless_words);
    for (const Words& command : std::vector<Words>{{"--token", "--size=3"},
                                                   {"--password", "-v", "input"},
                                                   {"--no-auth", "input"},
                                                   {"--token", "{t}"},
                                                   {"-pass", "1"},
                                                   {"-u", "1000:1000"},
                                                   {"python3", "-u", "app.py"},
                                                   {"sh", "-c", "prog --token --size 3; prog --auth | cat"}}) {
        CHECK(masked(command) == command);
    }
}

TEST_CASE("the secrets of a command are hidden in what it prints") {
    const Words known = secrets_in({"prog", "--token=abcd", "--password", "abcd efgh", "--key=a"});
    CHECK(masked_text("bad login abcd efgh (abcd), and api_key=other", known) ==
          "bad login *** (***), and api_key=***");
}

TEST_CASE("a message keeps its code and the names of its tests") {
    for (const char* const message : {"Sort@key=1048576:token=4096:n=2: it is noisy", "int key = keys[i];",
                                      "Get@api_key=***#2:size=8: it failed", "-DKEY=uint -DPASS=rows"}) {
        CHECK(masked_text(message) == message);
    }
    CHECK(masked_text("key=0123456789abcdef --key=abc1 password=abc") == "key=*** --key=*** password=***");
}

TEST_CASE("a parameter's name makes a secret of a value, unless that is a size or a choice") {
    CHECK(masked_value("password", "1234", ValueOrigin::alone) == "***");
    CHECK(masked_value("pw", "hunter2", ValueOrigin::alone) == "***");
    CHECK(masked_value("key", "0123456789abcdef", ValueOrigin::one_of_several) == "***");
    CHECK(masked_value("url", "rtsp://me:abc@host", ValueOrigin::program) == "rtsp://me:***@host");
    CHECK(masked_value("password", "short", ValueOrigin::program) == "short");
    CHECK(masked_value("key", "uint32", ValueOrigin::alone) == "uint32");
    CHECK(masked_value("token", "4096", ValueOrigin::one_of_several) == "4096");
    CHECK(masked_value("options", "-DKEY=uint", ValueOrigin::one_of_several) == "-DKEY=uint");
}

TEST_CASE("a build option that is a secret does not label a kernel") {
    const auto label_among = [](const Words& options) {
        std::vector<Variant> variants(options.size());
        for (std::size_t i = 0; i < options.size(); ++i) {
            variants[i].kind = CommandKind::kernel;
            variants[i].options = options[i];
        }
        return VariantLabels{variants}.of(variants.back());
    };
    CHECK(label_among({"-DAPI_KEY=sk123", "-D API_KEY=sk456"}) == "program 2");
    CHECK(label_among({"", "-DPASSWORD=\"a b\""}) == "PASSWORD=\"***\"");
    CHECK(label_among({"-DAPI_KEY=a -DKEY=uint", "-DAPI_KEY=b -DKEY=float"}) == "KEY=float");
}

TEST_CASE("code and titles never become the name of a process") {
    CHECK(program_name({"bash", "-cx", "prog hunter2"}) == "bash");
    CHECK(program_name({"node", "-p", "login('hunter2')"}) == "node");
    CHECK(program_name({"/opt/worker --source rtsp://me:hunter2@host"}) == "worker");
    CHECK(program_name({"env", "TOKEN=hunter2", "prog"}) == "env");
    CHECK(program_name({"python3", "my script.py"}) == "my script.py");
}

TEST_CASE("random commands lose their secrets, and are the same whatever those were") {
    std::mt19937 random{1};
    const auto random_secret = [&] {
        const std::string letters = "abcXYZ0189_-+.%!~:@=";
        std::string secret = "Q%";
        while (secret.size() < 6 || random() % 8 != 0) {
            secret += letters[random() % letters.size()];
        }
        return secret;
    };
    for (int round = 0; round < 1000; ++round) {
        Words command{"prog"};
        for (int part = 0; part < 3; ++part) {
            const Words& added = commands_with_secrets[random() % commands_with_secrets.size()];
            command.push_back(harmless_words[random() % harmless_words.size()]);
            command.insert(command.end(), added.begin(), added.end());
        }
        const Words clear = filled(command, random_secret());
        const Words hidden = filled(command, "***");
        CAPTURE(clear);
        REQUIRE(masked(clear) == hidden);
        REQUIRE(masked(hidden) == hidden);
        REQUIRE(masked_command_text(shell_line(clear)) == shell_line(hidden));
    }
}

TEST_CASE("masking any text twice is the same as masking it once") {
    const Words pieces{"--token", "key", "Authorization",
                       "Bearer",  "-u",  "-c",
                       "PWD",     "=",   "=",
                       ":",       "://", "@",
                       "/",       " ",   " ",
                       "'",       "\"",  "\\",
                       "&",       ";",   ",",
                       "{",       "}",   "[",
                       "x",       "7",   "?",
                       "\n",      "***", "hf_0123456789abcdefgh"};
    std::mt19937 random{2};
    for (int round = 0; round < 20'000; ++round) {
        Words command(1 + random() % 3);
        for (std::string& word : command) {
            for (auto count = random() % 12; count > 0; --count) {
                word += pieces[random() % pieces.size()];
            }
        }
        CAPTURE(command);
        const Words once = masked(command);
        REQUIRE(masked(once) == once);
        REQUIRE(shell_words(shell_line(command)) == command);
    }
}

TEST_CASE("a long run of one piece is masked to its end") {
    for (const std::string piece :
         {"://", "a://b:c", "\\", "-u ", "-u \"", "-u=", "token ", "'key=", "aB", "--key 1 "}) {
        std::string text;
        while (text.size() < 300'000) {
            text += piece;
        }
        CHECK(!contains(masked_text(text + " TOKEN=s3cr3t"), "s3cr3t"));
    }
}
