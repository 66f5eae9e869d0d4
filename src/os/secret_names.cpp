#include "os/secret_names.hpp"

#include "os/strings.hpp"

#include <clgauge/detail/spelling.hpp>

#include <string>
#include <vector>

namespace clgauge::detail {
namespace {
namespace secret_names { // This keeps the short names away from the files that are compiled with this one.

// Each list has a blank before and after each of its words.
constexpr std::string_view passwords = " password passwords passwd passphrase secret secrets credential credentials "
                                       "creds apikey apikeys accesskey secretkey privatekey authkey sshpass ";
constexpr std::string_view tokens = " token cookie cookies authorization bearer jwt ";
constexpr std::string_view short_forms = " key pass pw pwd psk auth oauth ";

/// Before "key", "keys" or "tokens", these leave no doubt.
constexpr std::string_view guarding = " api access secret private auth license licence signing encryption master ";

/// With one of these last, the value only tells something about a secret.
constexpr std::string_view descriptions =
    " file files filename path dir directory folder url uri endpoint name id ids env var variable stdin fd prompt "
    "command cmd type kind mode method format store provider helper source length len size bits count limit timeout "
    "ttl rounds iterations policy required enabled ";

/// These may follow the word that counts, as in `TOKEN_PROD`.
constexpr std::string_view endings = " value string str text data hex b base header prod production dev test staging "
                                     "ro rw read write old new ";

/// Before "token", these make it a piece of text.
constexpr std::string_view of_text = " max min num n per first last next start stop end eos bos eot pad unk sep cls "
                                     "mask special image blank ";

/// Before "key", these make it a field, a button or a colour.
constexpr std::string_view of_data = " sort sorting order group partition primary foreign join index lookup hash cache "
                                     "map dict row column input output label text image data metric by per max min num "
                                     "hot quit exit color colour chroma luma public pub ";

/// Before "pass", these make it a password. Any other word makes it a stage or a filter.
constexpr std::string_view of_accounts = " db database sql mysql pg postgres redis mongo user admin root login auth "
                                         "proxy smtp mail ftp ssh http rtsp mqtt cam camera wifi key store ";

constexpr std::string_view switches = " no without disable enable skip ask prompt require ";

bool is_listed(std::string_view list, std::string_view word) {
    for (std::size_t at = list.find(word); !word.empty() && at != std::string_view::npos;
         at = list.find(word, at + 1)) {
        if (list[at - 1] == ' ' && list[at + word.size()] == ' ') {
            return true;
        }
    }
    return false;
}

bool is_upper(char letter) {
    return letter >= 'A' && letter <= 'Z';
}

bool is_lower(char letter) {
    return letter >= 'a' && letter <= 'z';
}

/// Splits at all that is no letter, and at the humps of `openAIApiKey`. The words are in lower case.
std::vector<std::string> words_of(std::string_view name) {
    std::vector<std::string> words;
    for (std::size_t start = 0, at = 0; at <= name.size(); ++at) {
        const bool is_letter = at < name.size() && (is_upper(name[at]) || is_lower(name[at]));
        const bool is_hump = is_letter && at > start && is_upper(name[at]) &&
                             (is_lower(name[at - 1]) || (at + 1 < name.size() && is_lower(name[at + 1])));
        if (!is_letter || is_hump) {
            if (at > start) {
                words.push_back(lower_case(name.substr(start, at - start)));
            }
            start = is_hump ? at : at + 1;
        }
    }
    return words;
}

/// Parts a name that is written as one word, such as `PGPASSWORD` or `accesstoken`.
std::vector<std::string> unfused(const std::vector<std::string>& words) {
    constexpr std::array<std::string_view, 7> tails{"password", "passwd", "passphrase", "secret",
                                                    "token",    "apikey", "accesskey"};
    std::vector<std::string> parts;
    for (const std::string& word : words) {
        const auto* const tail = std::find_if(tails.begin(), tails.end(), [&](std::string_view each) {
            return word.size() > each.size() && ends_with(word, each);
        });
        const std::size_t cut = word.size() - (tail != tails.end() ? tail->size() : 0);
        parts.push_back(word.substr(0, cut));
        if (cut < word.size()) {
            parts.push_back(word.substr(cut));
        }
    }
    return parts;
}

Secrecy judge(std::vector<std::string> words) {
    if (words.empty() || is_listed(descriptions, words.back())) {
        return Secrecy::none;
    }
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (is_listed(passwords, words[i]) ||
            (i > 0 && is_listed(guarding, words[i - 1]) && is_listed(" key keys token tokens ", words[i]))) {
            return Secrecy::certain;
        }
    }
    if (words.size() == 1 && is_listed(" key pass auth ", words.front())) {
        return Secrecy::ambiguous;
    }
    while (words.size() > 1 && is_listed(endings, words.back())) {
        words.pop_back();
    }
    const std::string& last = words.back();
    const std::string before = words.size() > 1 ? words[words.size() - 2] : "";
    if ((last == "token" && is_listed(of_text, before)) || (last == "key" && is_listed(of_data, before)) ||
        (last == "pass" && !before.empty() && !is_listed(of_accounts, before))) {
        return Secrecy::none;
    }
    return is_listed(tokens, last) ? Secrecy::certain : is_listed(short_forms, last) ? Secrecy::likely : Secrecy::none;
}

} // namespace secret_names
} // namespace

Secrecy secrecy_of(std::string_view name) {
    using namespace secret_names;
    // Humps are no sure guide, as `PassWord` shows, so a password is also looked for without them.
    const Secrecy by_humps = judge(unfused(words_of(name)));
    const std::vector<std::string> plain = unfused(words_of(lower_case(name)));
    return !plain.empty() && is_listed(passwords, plain.back()) ? Secrecy::certain : by_humps;
}

bool is_switch_name(std::string_view name) {
    using namespace secret_names;
    const std::vector<std::string> words = words_of(name);
    return !words.empty() && is_listed(switches, words.front());
}

bool is_known_token(std::string_view text) {
    using namespace secret_names;
    constexpr std::size_t least_length = 16;
    constexpr std::array<std::string_view, 14> unmistakable{"ghp_",   "gho_",     "ghu_",     "ghs_",   "ghr_",
                                                            "glpat-", "xoxb-",    "xoxp-",    "nvapi-", "github_pat_",
                                                            "AIza",   "sk_live_", "sk_test_", "ya29."};
    // A file may be called `hf_model_benchmark_large`, so these count only with a long run of letters and digits.
    constexpr std::array<std::string_view, 8> common{"hf_", "sk-", "gsk_", "npm_", "pypi-", "AKIA", "ASIA", "eyJ"};
    const auto take = [&](std::string_view prefix) { return take_prefix(text, prefix); };
    if (std::any_of(unmistakable.begin(), unmistakable.end(), take)) {
        return text.size() >= least_length;
    }
    if (!std::any_of(common.begin(), common.end(), take)) {
        return false;
    }
    std::size_t run = 0;
    return std::any_of(text.begin(), text.end(), [&](char letter) {
        run = letter == '-' || letter == '_' || letter == '.' ? 0 : run + 1;
        return run >= least_length;
    });
}

} // namespace clgauge::detail
