// Holds a parsed restriction, and evaluates it at a point.
#pragma once

#include "tune/space.hpp"

#include <cmath>

namespace clgauge::detail::expression {

/// Holds a number, or a text by its index from 1, so that evaluating compares no strings.
struct Scalar {
    double number = 0;
    std::size_t text = 0;
};

enum class Operation {
    constant,
    axis,
    add,
    subtract,
    multiply,
    divide,
    remainder,
    less,
    at_most,
    greater,
    at_least,
    equal,
    unequal,
    both,
    either
};

struct Node {
    Operation operation;
    std::size_t left = 0; ///< It is the index of a node or, for `Operation::axis`, of an axis.
    std::size_t right = 0;
    Scalar constant = {};
    std::size_t next = 0; ///< In a chain such as `a < b < c`, it is the index of the next comparison.
};

struct Expression {
    std::vector<Node> nodes; ///< The root is last.
    std::vector<std::vector<Scalar>> axes;

    bool operator()(const Coordinates& point) const {
        bool undefined = false;
        return evaluate(nodes.size() - 1, point, undefined).number != 0 && !undefined;
    }

    Scalar evaluate(std::size_t index, const Coordinates& point, bool& undefined) const {
        const Node& node = nodes[index];
        if (node.operation == Operation::constant) {
            return node.constant;
        }
        if (node.operation == Operation::axis) {
            return axes[node.left][point[node.left]];
        }
        return finish(node, evaluate(node.left, point, undefined), point, undefined);
    }

    Scalar finish(const Node& node, Scalar left, const Coordinates& point, bool& undefined) const {
        // `&&` and `||` short-circuit as in C, so that `y == 0 || x / y > 2` never divides by zero.
        if (node.operation == (left.number != 0 ? Operation::either : Operation::both)) {
            undefined = undefined || left.text != 0;
            return {truth(left.number != 0)};
        }
        const Scalar right = evaluate(node.right, point, undefined);
        double result = 0;
        if (node.operation == Operation::equal || node.operation == Operation::unequal) {
            const bool same = left.number == right.number && left.text == right.text;
            result = truth(same == (node.operation == Operation::equal));
        } else {
            result = apply(node.operation, left.number, right.number);
            undefined = undefined || std::isnan(result) || left.text != 0 || right.text != 0;
        }
        // A chain's middle value is handed on. If it were evaluated twice, nested chains would take exponential time.
        return node.next != 0 && result != 0 ? finish(nodes[node.next], right, point, undefined) : Scalar{result};
    }

    static double truth(bool condition) { return condition ? 1 : 0; }

    static double apply(Operation operation, double left, double right) {
        switch (operation) {
        case Operation::add:
            return left + right;
        case Operation::subtract:
            return left - right;
        case Operation::multiply:
            return left * right;
        case Operation::divide:
            return right != 0 ? left / right : std::nan("");
        case Operation::remainder:
            return std::fmod(left, right);
        case Operation::less:
            return truth(left < right);
        case Operation::at_most:
            return truth(left <= right);
        case Operation::greater:
            return truth(left > right);
        case Operation::at_least:
            return truth(left >= right);
        default: // This is `both` or `either`, where the left side has not settled the result.
            return truth(right != 0);
        }
    }
};

} // namespace clgauge::detail::expression
