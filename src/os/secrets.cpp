// Finds secrets in one pass over a text, which may be a word, a shell script, a pipeline, JSON or a message.
#include "os/secrets.hpp"

#include "os/secret_names.hpp"
#include "os/shell_words.hpp"
#include "os/strings.hpp"

#include <clgauge/detail/spelling.hpp>

#include <cstdint>
#include <cstring>

namespace clgauge::detail {
namespace {
namespace secrets { // This keeps the short names away from the files that are compiled with this one.

constexpr std::string_view mask = "***";
constexpr std::size_t nowhere = std::string_view::npos;

bool is_any_of(char letter, std::string_view letters) {
    return letters.find(letter) != nowhere;
}

bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool is_in_word(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_';
}

bool is_in_name(char letter) {
    return is_digit(letter) || is_in_word(letter) || letter == '-' || letter == '.';
}

bool is_space(char letter) {
    return is_any_of(letter, " \t\r\n");
}

bool is_quote(char letter) {
    return letter == '\'' || letter == '"';
}

bool is_number(std::string_view text) {
    return std::all_of(text.begin(), text.end(), is_digit);
}

bool is_flag(std::string_view text) {
    return starts_with(text, "-") && (text.size() == 1 || !is_digit(text[1]));
}

/// Returns whether the word is one that HTTP puts before a credential.
bool is_scheme(std::string_view word) {
    const std::string lower = lower_case(word.substr(0, 7));
    return lower == "bearer" || lower == "basic" || lower == "token";
}

bool is_placeholder(std::string_view value) {
    return value.size() > 2 && value.front() == '{' && value.back() == '}' &&
           std::all_of(value.begin() + 1, value.end() - 1, is_in_name);
}

/// Returns whether the value is a type with a width, as `uint32_t` and `float4` are.
bool is_sized_type(std::string_view value) {
    constexpr std::array<std::string_view, 17> types{"char", "uchar", "short", "ushort", "int",    "uint",
                                                     "long", "ulong", "half",  "float",  "double", "bfloat",
                                                     "bf",   "fp",    "f",     "i",      "u"};
    value.remove_suffix(ends_with(value, "_t") ? 2 : 0);
    const std::size_t digits = std::min(value.find_first_of("0123456789"), value.size());
    return value.size() - digits <= 3 && is_number(value.substr(digits)) &&
           std::find(types.begin(), types.end(), lower_case(value.substr(0, digits))) != types.end();
}

bool is_power_of_two(std::string_view value) {
    const std::uint64_t number = value.size() <= 12 && is_number(value) ? std::stoull("0" + std::string{value}) : 0;
    return number != 0 && (number & (number - 1)) == 0;
}

bool is_file_name(std::string_view value) {
    constexpr std::size_t longest_extension = 5;
    const std::size_t dot = value.rfind('.');
    const std::string_view extension = dot == nowhere ? "" : value.substr(dot + 1);
    return !extension.empty() && extension.size() <= longest_extension && is_in_word(extension.front()) &&
           std::all_of(value.begin(), value.end(),
                       [](char letter) { return is_in_name(letter) || is_any_of(letter, "/~"); });
}

/// Returns whether the value is a word, a type, a size or a file, which tells one command from another.
bool is_choice(std::string_view value) {
    const bool is_word = value.size() <= 20 && std::all_of(value.begin(), value.end(), is_in_word);
    return !is_known_token(value) && (is_word || is_sized_type(value) || is_power_of_two(value) || is_file_name(value));
}

bool is_harmless(std::string_view value, Secrecy secrecy) {
    constexpr std::array<std::string_view, 6> settings{"true", "false", "none", "null", "on", "off"};
    return value.empty() || is_placeholder(value) ||
           std::find(settings.begin(), settings.end(), lower_case(value.substr(0, 6))) != settings.end() ||
           (secrecy != Secrecy::certain && value.size() <= 3 && is_number(value)) ||
           (secrecy == Secrecy::ambiguous && is_choice(value));
}

/// The flags of curl and its like take `user:password`.
bool names_account(std::string_view flag) {
    return flag == "-u" || flag == "--user" || flag == "--proxy-user";
}

Secrecy secrecy_after_flag(std::string_view flag) {
    return is_flag(flag) && std::all_of(flag.begin(), flag.end(), is_in_name) && !is_switch_name(flag)
               ? secrecy_of(flag)
               : Secrecy::none;
}

/// Returns whether the word is the next flag, and not the value of the one before. A password may start with a dash.
bool is_next_flag(std::string_view word, Secrecy secrecy) {
    return is_flag(word) && (secrecy != Secrecy::certain || starts_with(word, "--") || word.size() <= 2);
}

/// Returns whether the text could be a size, a type or the name of a method.
bool is_short_word(std::string_view text) {
    return text.size() <= 12 && std::all_of(text.begin(), text.end(), is_in_name);
}

/// What is swept over is far more often a size or a type than a secret, and nobody sweeps over PINs.
Secrecy secrecy_of_parameter(std::string_view name, std::string_view value, ValueOrigin origin) {
    const Secrecy secrecy = origin == ValueOrigin::program ? Secrecy::none : secrecy_of(name);
    const bool is_swept = origin == ValueOrigin::one_of_several;
    const bool is_ordinary = secrecy == Secrecy::likely ? is_swept || is_number(value) : is_swept && is_number(value);
    const bool is_setting = secrecy == Secrecy::ambiguous && is_harmless(value, secrecy);
    return is_setting || (is_ordinary && is_short_word(value)) ? Secrecy::none : secrecy;
}

/// Prose may hold code and the names of tests, where `key=4096` and `int key = keys[i]` are no secrets.
enum class Genre { command, prose };

class Masker {
public:
    /// What it hides is added to `found`.
    Masker(std::string_view text, std::vector<std::string>& found, Genre genre = Genre::command)
        : text_(text), found_(found), genre_(genre) {}

    /// Masks all from `start` on as one value.
    std::string as_value(std::size_t start, Secrecy secrecy) {
        hide(past_scheme(start), text_.size(), secrecy_at(start, secrecy));
        return finish();
    }

    /// In an argument that is `NAME=value`, the value is all the rest, whatever blanks or quotes it has.
    std::string as_argument() {
        const std::size_t end = end_of_name(0);
        const Secrecy secrecy = at(end) == '=' ? secrecy_of_name(0, end) : Secrecy::none;
        return secrecy != Secrecy::none && !is_known_token(part(0, end)) ? as_value(end + 1, secrecy) : as_text();
    }

    std::string as_text(std::size_t start = 0) {
        for (std::size_t next = start; next < text_.size();) {
            next = is_in_name(text_[next])            ? read_name(next)
                   : starts_with(from(next), "://")   ? read_url(next + 3)
                   : starts_with(from(next), "%3A//") ? read_url_in_test_name(next + 5)
                                                      : next + 1;
        }
        return finish();
    }

    /// Returns where the password starts if `user:password` stands here. Docker's `1000:1000` is no such thing.
    std::size_t password_start(std::size_t user) const {
        const std::size_t colon = past(user, [](char letter) { return is_in_name(letter) || letter == '@'; });
        const bool is_account = at(colon) == ':' && !is_number(part(user, colon)) && !is_flag(from(user)) &&
                                !starts_with(from(colon), "://");
        return is_account ? colon + 1 : nowhere;
    }

private:
    /// Tells which characters, besides blanks, end a value that has no quotes.
    enum class Syntax { shell, query, connection_string, json };

    /// Past either end the text counts as blank.
    char at(std::size_t place) const { return place < text_.size() ? text_[place] : '\n'; }
    std::string_view from(std::size_t start) const { return text_.substr(std::min(start, text_.size())); }
    std::string_view part(std::size_t start, std::size_t end) const { return from(start).substr(0, end - start); }

    template <typename Holds>
    std::size_t past(std::size_t place, Holds holds) const {
        for (; place < text_.size() && holds(text_[place]); ++place) {
        }
        return place;
    }

    std::size_t end_of_name(std::size_t start) const { return past(start, is_in_name); }

    std::size_t past_blanks(std::size_t place) const {
        for (; at(place) == ' ' || at(place) == '\t' || starts_with(from(place), "\\\n");) {
            place += at(place) == '\\' ? 2U : 1U;
        }
        return place;
    }

    std::size_t past_scheme(std::size_t start) const {
        const std::size_t end = end_of_name(start);
        return at(end) == ' ' && is_scheme(part(start, end)) ? past_blanks(end) : start;
    }

    /// What follows a scheme is a credential, however ambiguous its name is.
    Secrecy secrecy_at(std::size_t value, Secrecy of_name) const {
        return past_scheme(value) > value ? Secrecy::certain : of_name;
    }

    /// Returns the quote that stands here, with the backslashes that it has inside other quotes, or an empty text.
    std::string_view quote_at(std::size_t place) const {
        constexpr std::size_t most_escapes = 7;
        const std::size_t escapes = from(place).substr(0, most_escapes + 1).find_first_not_of('\\');
        return escapes != nowhere && is_quote(at(place + escapes)) ? from(place).substr(0, escapes + 1) : "";
    }

    /// Returns where `quote` is closed, or else the end.
    std::size_t closing(std::string_view quote, std::size_t place) const {
        for (; place < text_.size() && !starts_with(from(place), quote);) {
            place += text_[place] == '\\' ? std::max<std::size_t>(quote_at(place).size(), 2) : 1;
        }
        return std::min(place, text_.size());
    }

    /// Returns whether a quote that ends before this place closes a text, rather than opens one.
    bool follows_a_text(std::size_t place) const { return is_space(at(place)) || is_any_of(at(place), ",;:.)]}"); }

    std::size_t end_of_value(std::size_t start, Syntax syntax) const {
        std::size_t place = start;
        for (std::size_t depth = 0; place < text_.size();) {
            const char letter = text_[place];
            if (const std::string_view quote = quote_at(place); !quote.empty()) {
                const bool is_first = place == start;
                const bool is_inside = is_first || depth > 0;
                if (!is_inside && quote != quote_at(start) && follows_a_text(place + quote.size())) {
                    break; // It closes a text around the value.
                }
                const bool opens = is_inside || quote.size() == 1;
                place = (opens ? closing(quote, place + quote.size()) : place) + quote.size();
                if (is_first && follows_a_text(place)) {
                    break;
                }
                continue;
            }
            const bool is_operator = is_any_of(letter, ";&|") && (is_space(at(place + 1)) || at(place + 1) == letter);
            if (depth == 0 && (is_space(letter) || is_operator || (syntax == Syntax::query && letter == '&') ||
                               (syntax == Syntax::connection_string && letter == ';') ||
                               (syntax == Syntax::json && is_any_of(letter, ",]}")))) {
                break;
            }
            if (syntax == Syntax::json) {
                depth = is_any_of(letter, "[{") ? depth + 1 : is_any_of(letter, "]}") ? depth - 1 : depth;
            }
            place += letter == '\\' ? 2 : 1;
        }
        return std::min(place, text_.size());
    }

    void hide(std::size_t start, std::size_t end, Secrecy secrecy = Secrecy::certain) {
        if (start < end && !is_harmless(part(start, end), secrecy)) {
            result_.append(part(copied_, start)).append(mask);
            found_.emplace_back(part(start, end));
            copied_ = end;
        }
    }

    std::string finish() { return result_.append(from(copied_)); }

    // Each of the following reads one thing, hides what is secret in it, and returns where to go on.

    std::size_t read_value(std::size_t place, Secrecy secrecy, Syntax syntax) {
        const std::size_t start = past_scheme(place);
        const std::size_t end = end_of_value(start, syntax);
        const std::string_view quote = quote_at(start);
        const bool keeps_quotes = !quote.empty() && end - start >= 2 * quote.size() &&
                                  closing(quote, start + quote.size()) + quote.size() == end;
        const std::size_t margin = keeps_quotes ? quote.size() : 0;
        hide(start + margin, end - margin, secrecy_at(place, secrecy));
        return end;
    }

    /// Reads a value that may have blanks, since a quote before its name encloses both.
    std::size_t read_enclosed_value(std::size_t place, std::size_t name, Secrecy secrecy) {
        const std::size_t start = past_scheme(place);
        std::size_t opening = name - 1;
        for (; at(opening - 1) == '\\' && name - opening < 8; --opening) {
        }
        const std::size_t end = closing(part(opening, name), start);
        hide(start, end, secrecy_at(place, secrecy));
        return end;
    }

    std::size_t read_account(std::size_t place) {
        const std::size_t user = place + quote_at(place).size();
        const std::size_t password = password_start(user);
        return password == nowhere ? place
               : user > place      ? read_enclosed_value(password, user, Secrecy::certain)
                                   : read_value(password, Secrecy::certain, Syntax::shell);
    }

    /// Reads the `user:password@` that may follow `://`.
    std::size_t read_url(std::size_t start) {
        std::size_t end = start;
        for (;
             !is_space(at(end)) && !starts_with(from(end), "://") && !(is_quote(at(end)) && follows_a_text(end + 1));) {
            ++end;
        }
        const std::string_view url = part(start, end);
        const std::string_view authority = url.substr(0, url.find_first_of("/?#"));
        const std::size_t colon = authority.find(':');
        // What follows the last colon is a port or a host, unless a password with a slash has cut the authority short.
        const std::string_view last = authority.substr(authority.find_last_of(":@") + 1);
        const bool is_cut_short = colon != nowhere && authority.find('@') == nowhere && !is_number(last) &&
                                  !is_any_of(last.front(), "{$") && authority.front() != '[';
        // A password may have both an at sign and a slash, so only the URL's last at sign is sure to be past it.
        const bool has_password = is_cut_short || authority.find('@', colon) != nowhere;
        const std::size_t sign = (has_password ? url : authority).rfind('@');
        if (sign == nowhere) {
            return start;
        }
        constexpr std::size_t longest_user = 19; // A longer one is a token, unless it is an address.
        const std::string_view user = url.substr(0, std::min(colon, sign));
        if (user.size() > longest_user && user.find_first_of(".@") == nowhere) {
            hide(start, start + user.size());
        }
        hide(start + user.size() + 1, start + sign);
        return start + sign;
    }

    /// A test's name, as `--case` takes it, has `%3A` for a colon and `%40` for an at sign.
    std::size_t read_url_in_test_name(std::size_t start) {
        std::size_t end = start;
        while (!is_space(at(end)) && at(end) != ':' && !starts_with(from(end), "%3A//")) {
            ++end;
        }
        const std::string_view url = part(start, end);
        const std::string_view authority = url.substr(0, url.find('/'));
        const std::size_t colon = authority.find("%3A");
        if (authority.find("%40", colon) == nowhere) {
            return start;
        }
        const std::size_t sign = url.rfind("%40");
        hide(start + colon + 3, start + sign);
        return start + sign;
    }

    bool is_ordinary_in_prose(std::string_view name, std::size_t value, Secrecy secrecy) const {
        if (genre_ != Genre::prose || starts_with(name, "--")) {
            return false;
        }
        if (starts_with(from(value), mask)) { // The rest of a test's name may follow.
            return is_any_of(at(value + mask.size()), ":#");
        }
        const std::size_t end = end_of_name(value);
        const std::string_view word = part(value, end);
        const bool is_whole =
            is_space(at(end)) || is_any_of(at(end), ":;,[(]})") || (is_quote(at(end)) && follows_a_text(end + 1));
        return !word.empty() && is_whole && is_short_word(word) &&
               (secrecy != Secrecy::certain || (is_number(word) && ends_with(lower_case(name), "token")));
    }

    Secrecy secrecy_of_name(std::size_t start, std::size_t end) const {
        const std::string_view name = part(start, end);
        const bool is_in_query = is_any_of(at(start - 1), "?&");
        if (is_in_query && (name == "sig" || ends_with(lower_case(name), "signature"))) {
            return Secrecy::certain;
        }
        const bool is_shells_folder = name == "PWD" && at(start - 1) != ';' && !is_in_query;
        return is_shells_folder ? Secrecy::none : secrecy_of(name);
    }

    std::size_t read_name(std::size_t start) {
        const std::size_t end = end_of_name(start);
        const std::string_view name = part(start, end);
        if (is_known_token(name)) {
            hide(start, end);
            return end;
        }
        const std::string_view quote = quote_at(end);
        const bool is_quoted = !quote.empty() && at(start - 1) == quote.back();
        const std::size_t after = end + (is_quoted ? quote.size() : 0);
        const std::size_t next = past_blanks(after);
        if (names_account(name) && (at(end) == '=' || next > after)) {
            return read_account(at(end) == '=' ? end + 1 : next);
        }
        if (at(next) == '=' || at(next) == ':') {
            const Secrecy secrecy = secrecy_of_name(start, end);
            if (secrecy == Secrecy::none ||
                (!is_quoted && is_ordinary_in_prose(name, past_blanks(next + 1), secrecy))) {
                return end;
            }
            return is_quoted         ? read_member(next + 1, secrecy)
                   : at(next) == '=' ? read_assignment(start, next, next > end, secrecy)
                   : next == end     ? read_header(start, end, secrecy)
                                     : end;
        }
        // The next word is the value, in a script or in a list such as ["--token", "abc"].
        const std::size_t value = is_quoted && at(next) == ',' ? past_blanks(next + 1) : next;
        const bool has_value = value > after && !is_space(at(value)) && !is_any_of(at(value), ";&|<>)") &&
                               (!is_quoted || !quote_at(value).empty());
        const Secrecy secrecy = !has_value         ? Secrecy::none
                                : name == "Bearer" ? Secrecy::certain
                                                   : secrecy_after_flag(name);
        return secrecy == Secrecy::none ? end : read_flags_value(value, secrecy);
    }

    std::size_t read_flags_value(std::size_t value, Secrecy secrecy) {
        const std::string_view head = from(value + quote_at(value).size()).substr(0, 3);
        if (is_next_flag(head.substr(0, head.find_first_of(" \t\r\n'\"\\;&|")), secrecy)) {
            return value;
        }
        // In `-password -token abc`, either of the last two words may be the secret, so the first is also read as a
        // flag.
        const std::size_t end = end_of_name(value);
        if (at(end) == ' ' && secrecy_after_flag(part(value, end)) != Secrecy::none) {
            hide(value, end);
            return value;
        }
        return read_value(value, secrecy, Syntax::shell);
    }

    /// Reads what follows `"name":` in JSON.
    std::size_t read_member(std::size_t place, Secrecy secrecy) {
        return read_value(past(place, is_space), secrecy, Syntax::json);
    }

    std::size_t read_assignment(std::size_t name, std::size_t sign, bool is_spaced, Secrecy secrecy) {
        if (is_spaced && at(sign + 1) == '=') {
            return sign; // It is a comparison.
        }
        const std::size_t value = is_spaced ? past_blanks(sign + 1) : sign + 1;
        const char before = at(name - 1);
        if (is_quote(before) && (quote_at(value).empty() || at(value) == before)) {
            return read_enclosed_value(value, name, secrecy);
        }
        return read_value(value, secrecy,
                          is_any_of(before, "?&") ? Syntax::query
                          : before == ';'         ? Syntax::connection_string
                                                  : Syntax::shell);
    }

    /// Reads what follows `Name:`, in a header of HTTP or in YAML.
    std::size_t read_header(std::size_t name, std::size_t colon, Secrecy secrecy) {
        const std::string lower = lower_case(part(name, colon));
        const bool takes_line = ends_with(lower, "authorization") || ends_with(lower, "cookie");
        const std::size_t value = past_blanks(colon + 1);
        // Neither a test called `Suite/token` nor an image called `auth:latest` is a header.
        if (at(name - 1) == '/' || at(colon + 1) == '/' ||
            (value == colon + 1 && !takes_line && lower.find('-') == nowhere)) {
            return colon;
        }
        if (is_quote(at(name - 1))) {
            return read_enclosed_value(value, name, secrecy);
        }
        if (!takes_line && name != 0) {
            return read_value(value, secrecy, Syntax::shell);
        }
        const std::size_t end = std::min(text_.find('\n', value), text_.size());
        hide(past_scheme(value), end, secrecy_at(value, secrecy));
        return end;
    }

    std::string_view text_;
    std::vector<std::string>& found_;
    Genre genre_;
    std::string result_;
    std::size_t copied_ = 0; ///< The result stands for the text up to here.
};

/// Returns whether the flag is followed by code, as `-c` and `-ec` are.
bool introduces_script(std::string_view flag) {
    return flag == "--command" ||
           (flag.size() <= 5 && is_flag(flag) && !starts_with(flag, "--") && is_any_of('c', flag));
}

/// Masks a word that has the `name=a,b` of `--set` from `start` on, so that it agrees with the names of the tests.
std::string mask_override(std::string_view word, std::size_t start, std::vector<std::string>& found) {
    const std::size_t equals = word.find('=', start);
    const std::string_view name = word.substr(start, equals - start);
    if (equals == nowhere || secrecy_of(name) == Secrecy::none) {
        return Masker{word, found}.as_text();
    }
    const ValueOrigin origin = word.find(',', equals) != nowhere ? ValueOrigin::one_of_several : ValueOrigin::alone;
    Secrecy secrecy = Secrecy::none;
    for (std::size_t first = equals + 1; first < word.size();) {
        const std::string_view value = word.substr(first, word.find(',', first) - first);
        if (const Secrecy own = secrecy_of_parameter(name, value, origin); own != Secrecy::none) {
            Masker{trimmed(value), found}.as_value(0, own); // A case sees each value by itself.
            secrecy = own;
        }
        first += value.size() + 1;
    }
    Masker masker{word, found};
    return secrecy != Secrecy::none ? masker.as_value(equals + 1, secrecy) : masker.as_text(equals + 1);
}

std::vector<std::string> mask_words(const std::vector<std::string>& command, std::vector<std::string>& found) {
    std::vector<std::string> words;
    words.reserve(command.size());
    std::string_view flag;
    bool follows_scheme = false;
    for (const std::string& word : command) {
        Masker masker{word, found};
        const Secrecy of_flag = follows_scheme ? Secrecy::certain : secrecy_after_flag(flag);
        const Secrecy secrecy = is_next_flag(word, of_flag) ? Secrecy::none : of_flag;
        follows_scheme = secrecy != Secrecy::none && is_scheme(word);
        if (follows_scheme) {
            words.push_back(word); // The flag's value is still to come.
            continue;
        }
        const std::size_t password = names_account(flag) ? masker.password_start(0) : nowhere;
        words.push_back(secrecy != Secrecy::none      ? masker.as_value(0, secrecy)
                        : password != nowhere         ? masker.as_value(password, Secrecy::certain)
                        : introduces_script(flag)     ? masker.as_text()
                        : flag == "--set"             ? mask_override(word, 0, found)
                        : starts_with(word, "--set=") ? mask_override(word, std::strlen("--set="), found)
                                                      : masker.as_argument());
        flag = word;
    }
    return words;
}

std::string without(const std::string& secret, std::string_view text) {
    std::string result;
    // Unlike `find`, glibc's memmem takes linear time for any text.
    while (const void* const match = memmem(text.data(), text.size(), secret.data(), secret.size())) {
        const auto place = static_cast<std::size_t>(static_cast<const char*>(match) - text.data());
        result.append(text.substr(0, place)).append(mask);
        text.remove_prefix(place + secret.size());
    }
    return result.append(text);
}

} // namespace secrets
} // namespace

std::vector<std::string> masked(const std::vector<std::string>& command) {
    std::vector<std::string> found;
    return secrets::mask_words(command, found);
}

std::string masked_command_text(std::string_view stored) {
    const std::vector<std::string> words = shell_words(stored);
    std::vector<std::string> found;
    return shell_line(words) == stored ? shell_line(masked(words)) : secrets::Masker{stored, found}.as_text();
}

std::string masked_value(std::string_view name, std::string_view value, ValueOrigin origin) {
    using namespace secrets;
    if (value.find(mask) != nowhere) {
        return std::string{value}; // It may end in a number that tells it from another.
    }
    std::vector<std::string> found;
    Masker masker{value, found, origin == ValueOrigin::alone ? Genre::command : Genre::prose};
    const Secrecy secrecy = secrecy_of_parameter(name, value, origin);
    return secrecy != Secrecy::none ? masker.as_value(0, secrecy) : masker.as_text();
}

std::vector<std::string> secrets_in(const std::vector<std::string>& command) {
    std::vector<std::string> found;
    secrets::mask_words(command, found);
    return found;
}

std::string masked_text(std::string_view text, std::vector<std::string> known) {
    constexpr std::size_t least_size = 4;
    // The longest goes first, since one secret may be part of another.
    std::sort(known.begin(), known.end(), [](const auto& a, const auto& b) { return a.size() > b.size(); });
    std::string rest{text};
    for (const std::string& secret : known) {
        if (secret.size() >= least_size) {
            rest = secrets::without(secret, rest);
        }
    }
    std::vector<std::string> found;
    return secrets::Masker{rest, found, secrets::Genre::prose}.as_text();
}

} // namespace clgauge::detail
