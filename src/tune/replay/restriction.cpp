// Parses a restriction by recursive descent, and checks the types of its operands.
#include "tune/replay/restriction.hpp"

#include "os/real_number.hpp"
#include "results/text.hpp"
#include "tune/replay/expression.hpp"

#include <clgauge/detail/spelling.hpp>
#include <clgauge/error.hpp>

#include <fmt/format.h>
#include <map>

namespace clgauge::detail {
namespace {

using namespace expression;

constexpr std::size_t max_characters = 1000;
constexpr int max_depth = 32;

/// A condition is also a number, 0 or 1. An axis such as {'auto', 16} is mixed.
enum class Kind { condition, number, text, mixed };

struct Term {
    std::size_t node;
    Kind kind;
    std::size_t start; ///< The term begins at this byte of the text.
};

using Operators = std::initializer_list<std::pair<std::string_view, Operation>>;

bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool is_in_word(char letter) {
    return is_digit(letter) || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_' ||
           static_cast<unsigned char>(letter) >= 0x80;
}

std::size_t characters_in(std::string_view text) {
    return static_cast<std::size_t>(std::count_if(
        text.begin(), text.end(), [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80; }));
}

class Parser {
public:
    Parser(const std::string& text, const std::vector<Axis>& axes) : text_(text), axes_(axes) {
        expression_.axes.resize(axes.size());
    }

    Expression parse() {
        advance(0);
        const Term whole = disjunction();
        if (at_ < text_.size()) {
            refuse_for_operator("an operator");
        }
        if (whole.kind != Kind::condition) {
            refuse(whole.start, "this is a value and no condition. Compare it with something, as in 'x % 4 == 0'");
        }
        return std::move(expression_);
    }

private:
    Term disjunction() {
        return binary_operations(&Parser::conjunction, {{"||", Operation::either}, {"or", Operation::either}},
                                 Kind::condition);
    }

    Term conjunction() {
        return binary_operations(&Parser::negation, {{"&&", Operation::both}, {"and", Operation::both}},
                                 Kind::condition);
    }

    /// `not` binds as in Python, where it comes from: `not x == 4` negates the comparison.
    Term negation() {
        const std::size_t start = at_;
        return take("not") ? negated(nested(&Parser::negation, start), start) : comparison();
    }

    Term comparison() {
        const Operators operators{{"<=", Operation::at_most}, {">=", Operation::at_least}, {"==", Operation::equal},
                                  {"!=", Operation::unequal}, {"<", Operation::less},      {">", Operation::greater}};
        Term left = sum();
        const std::size_t start = left.start;
        std::vector<Node> links;
        for (std::size_t sign = at_; const auto operation = take(operators); sign = at_) {
            const Term right = sum();
            check_comparable(*operation, left, right, sign);
            links.push_back({*operation, left.node, right.node});
            left = right;
        }
        Term chain = left;
        for (auto link = links.rbegin(); link != links.rend(); ++link) {
            link->next = link == links.rbegin() ? 0 : chain.node;
            chain = add(*link, Kind::condition, start);
        }
        return chain;
    }

    Term sum() {
        return binary_operations(&Parser::product, {{"+", Operation::add}, {"-", Operation::subtract}}, Kind::number);
    }

    Term product() {
        return binary_operations(&Parser::unary,
                                 {{"*", Operation::multiply}, {"/", Operation::divide}, {"%", Operation::remainder}},
                                 Kind::number);
    }

    Term unary() {
        const std::size_t start = at_;
        if (take("!")) {
            return negated(nested(&Parser::unary, start), start);
        }
        if (take("-")) {
            const std::size_t operand = numeric(nested(&Parser::unary, start));
            return add({Operation::subtract, constant({0}, Kind::number, start).node, operand}, Kind::number, start);
        }
        if (take("(")) {
            const Term inner = nested(&Parser::disjunction, start);
            if (at_ == text_.size()) {
                refuse(start, "this '(' is never closed. Add a ')'");
            }
            if (!take(")")) {
                refuse_for_operator("an operator or ')'");
            }
            return {inner.node, inner.kind, start};
        }
        const char first = text_[at_];
        if (first == '\'' || first == '"') {
            return quoted_text();
        }
        return is_digit(first) || first == '.' ? number() : name();
    }

    Term quoted_text() {
        const std::size_t start = at_;
        const std::size_t end = text_.find(text_[start], start + 1);
        if (end == std::string::npos) {
            refuse(start, "this quote is never closed. Add another after the text");
        }
        advance(end + 1 - start);
        return constant(scalar_of(text_.substr(start + 1, end - start - 1)), Kind::text, start);
    }

    Term number() {
        const std::size_t start = at_;
        double value = 0;
        const auto [stop, error] = read_real(std::string_view{text_}.substr(start), value);
        if (error != std::errc{} || is_in_word(*stop) || *stop == '.') {
            refuse(start, fmt::format("{} is no number. Write one as 16, 0.5 or 1e6, and a product with '*'", found()));
        }
        advance(static_cast<std::size_t>(stop - &text_[start]));
        return constant({value}, Kind::number, start);
    }

    Term name() {
        const std::size_t start = at_;
        // The longest match wins, so that a name may be `block-size`.
        const Axis* longest = nullptr;
        std::vector<std::string> names;
        for (const Axis& axis : axes_) {
            names.push_back(axis.name);
            if (looks_at(axis.name) && (longest == nullptr || axis.name.size() > longest->name.size())) {
                longest = &axis;
            }
        }
        if (longest != nullptr) {
            advance(longest->name.size());
            return axis_term(static_cast<std::size_t>(longest - axes_.data()), start);
        }
        if (const bool is_true = take("true") || take("True"); is_true || take("false") || take("False")) {
            return constant({Expression::truth(is_true)}, Kind::condition, start);
        }
        if (!is_in_word(text_[at_]) || looks_at("and") || looks_at("or") || looks_at("not")) {
            refuse(start, fmt::format("expected a name, a number or '(', and found {}", found()));
        }
        for (const Axis& axis : axes_) {
            if (std::find(axis.values.begin(), axis.values.end(), Value{word()}) != axis.values.end()) {
                refuse(start, fmt::format("unknown name {}. As a value of '{}', it needs quotes", found(), axis.name));
            }
        }
        const std::string hint = did_you_mean(word(), names);
        refuse(start, fmt::format("unknown name {}{}{}", found(), hint.empty() ? "" : ".", hint));
    }

    Term axis_term(std::size_t axis, std::size_t start) {
        std::vector<Scalar>& scalars = expression_.axes[axis];
        for (std::size_t i = scalars.size(); i < axes_[axis].values.size(); ++i) {
            scalars.push_back(scalar_of(axes_[axis].values[i]));
        }
        bool has_text = false;
        bool has_number = false;
        bool is_switch = true;
        for (const Scalar& scalar : scalars) {
            (scalar.text != 0 ? has_text : has_number) = true;
            is_switch = is_switch && (scalar.number == 0 || scalar.number == 1);
        }
        const Kind kind =
            has_text ? (has_number ? Kind::mixed : Kind::text) : (is_switch ? Kind::condition : Kind::number);
        return add({Operation::axis, axis}, kind, start);
    }

    Scalar scalar_of(const Value& value) {
        if (const auto text = value.as<std::string>()) {
            return {0, texts_.try_emplace(*text, texts_.size() + 1).first->second};
        }
        if (const auto flag = value.as<bool>()) {
            return {Expression::truth(*flag)};
        }
        double number = value.as<double>().value_or(0);
        if (value.is_float()) { // A float counts as it is shown, so that 0.1F equals a typed 0.1.
            read_real(value_text(value), number);
        }
        return {number};
    }

    Term binary_operations(Term (Parser::*operand)(), Operators operators, Kind kind) {
        Term left = (this->*operand)();
        while (const auto operation = take(operators)) {
            left = add({*operation, numeric(left), numeric((this->*operand)())}, kind, left.start);
        }
        return left;
    }

    Term nested(Term (Parser::*inner)(), std::size_t start) {
        if (++depth_ > max_depth) {
            refuse(start, fmt::format("it is nested over {} deep, which is the limit. Split it in two", max_depth));
        }
        const Term term = (this->*inner)();
        --depth_;
        return term;
    }

    Term negated(const Term& term, std::size_t start) {
        return add({Operation::equal, numeric(term), constant({0}, Kind::number, start).node}, Kind::condition, start);
    }

    Term constant(Scalar value, Kind kind, std::size_t start) {
        return add({Operation::constant, 0, 0, value}, kind, start);
    }

    Term add(const Node& node, Kind kind, std::size_t start) {
        expression_.nodes.push_back(node);
        return {expression_.nodes.size() - 1, kind, start};
    }

    std::size_t numeric(const Term& term) const {
        if (term.kind == Kind::text) {
            refuse(term.start, "this is text, which only '==' and '!=' take");
        }
        return term.node;
    }

    void check_comparable(Operation operation, const Term& left, const Term& right, std::size_t sign) const {
        if ((left.kind == Kind::text) != (right.kind == Kind::text) && left.kind != Kind::mixed &&
            right.kind != Kind::mixed) {
            refuse(sign, "this compares text with a number. Write text in quotes, and numbers without");
        }
        if (operation != Operation::equal && operation != Operation::unequal) {
            numeric(left);
            numeric(right);
        }
    }

    bool looks_at(std::string_view token) const {
        return !token.empty() && text_.compare(at_, token.size(), token) == 0 &&
               !(is_in_word(token.back()) && is_in_word(text_[at_ + token.size()]));
    }

    bool take(std::string_view token) {
        const bool seen = looks_at(token);
        advance(seen ? token.size() : 0);
        return seen;
    }

    std::optional<Operation> take(Operators operators) {
        for (const auto& [token, operation] : operators) {
            if (take(token)) {
                return operation;
            }
        }
        return std::nullopt;
    }

    void advance(std::size_t bytes) { at_ = std::min(text_.find_first_not_of(" \t\r\n", at_ + bytes), text_.size()); }

    std::string word() const {
        std::size_t end = at_;
        while (is_in_word(text_[end]) || text_[end] == '.') {
            ++end;
        }
        return text_.substr(at_, std::max<std::size_t>(end - at_, 1));
    }

    std::string found() const { return at_ < text_.size() ? "'" + word() + "'" : "the end"; }

    [[noreturn]] void refuse_for_operator(const char* expected) const {
        for (const auto& [typo, meant] : {std::pair{"=<", "<="}, {"=>", ">="}, {"=", "=="}, {"&", "&&"}, {"|", "||"}}) {
            if (looks_at(typo)) {
                refuse(at_, fmt::format("'{}' is no operator. Did you mean '{}'?", typo, meant));
            }
        }
        refuse(at_, fmt::format("expected {}, and found {}", expected, found()));
    }

    [[noreturn]] void refuse(std::size_t place, const std::string& cause) const {
        throw Error{printable(fmt::format("in the restriction '{}', at character {}: {}", shortened(text_, 100),
                                          characters_in(text_.substr(0, place)) + 1, cause))};
    }

    const std::string& text_;
    const std::vector<Axis>& axes_;
    std::size_t at_ = 0; ///< It never points at a space.
    int depth_ = 0;
    std::map<std::string, std::size_t> texts_;
    Expression expression_;
};

} // namespace

std::function<bool(const Coordinates&)> parse_restriction(const std::string& text, const std::vector<Axis>& axes) {
    if (const std::size_t length = characters_in(text); length > max_characters) {
        throw Error{fmt::format("a restriction has {} characters, and the limit is {}. Split it in two",
                                count_text(length), count_text(max_characters))};
    }
    return Parser{text, axes}.parse();
}

} // namespace clgauge::detail
