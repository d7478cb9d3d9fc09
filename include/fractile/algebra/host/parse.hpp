// Layouts and tilers from text such as (2,(3,4)):(1,(2,6)) or [4:1,8:2].
#pragma once

#include <fractile/algebra/host/dynamic_layout.hpp>

namespace fractile {

inline constexpr int kMaxLayoutDepth = 32;

namespace algebra {

// A string of any kind. It stands in for std::string_view, whose header takes half as long to compile as all of ours.
struct Text {
    constexpr Text(const char* text) : data(text), size(__builtin_strlen(text)) {}

    template <class String, class = decltype(std::declval<const String&>().size())>
    constexpr Text(const String& text) : data(text.data()), size(text.size())
    {
    }

    constexpr char operator[](size_t index) const { return data[index]; }

    const char* data;
    size_t size;
};

// Each method reads the whole text, or refuses and points at the column.
class Parser {
public:
    constexpr explicit Parser(Text text) : text_(text) {}

    constexpr Tree Layout()
    {
        ReadLayout(0, /*needsStride=*/true);
        return Finish();
    }

    constexpr Tree Tiler()
    {
        ReadTiler(0);
        return Finish();
    }

    // A shape alone, or a layout. HadStride tells which.
    constexpr Tree ShapeOrLayout()
    {
        ReadShape(0);
        hadStride_ = Accept(':');
        if (hadStride_) {
            ReadStride(0);
        }
        return Finish();
    }

    constexpr bool HadStride() const { return hadStride_; }

    // Held in the extents of a tree.
    constexpr Tree Coordinate(bool takesMarks = false)
    {
        takesMarks_ = takesMarks;
        ReadShape(0, /*isCoordinate=*/true);
        return Finish();
    }

    constexpr Number Integer(Number least)
    {
        const Number number = ReadNumber(least, "a number");
        Finish();
        return number;
    }

private:
    constexpr void ReadTiler(int depth)
    {
        if (Peek() != '[') {
            ReadLayout(depth, /*needsStride=*/false);
            return;
        }
        const int tuple = Open(Kind::ByMode, depth);
        do {
            const int entry = tree_.count;
            ReadTiler(depth + 1);
            if (tree_.count == entry + 2 && tree_.nodes[entry].kind == Kind::Tuple) {
                tree_.nodes[entry] = tree_.nodes[--tree_.count]; // (8):(1) is how a typed tiler prints 8:1
            }
        } while (Accept(','));
        Expect(']', "',' or ']'");
        tree_.Close(tuple);
    }

    // Without a stride, n is n:1 and a tuple is a by-mode tiler.
    constexpr void ReadLayout(int depth, bool needsStride)
    {
        const int root = tree_.count;
        ReadShape(depth);
        if (Accept(':')) {
            ReadStride(root);
            return;
        }
        if (needsStride && tree_.nodes[root].kind != Kind::Leaf) {
            Expected("':' and a stride");
        }
        for (int i = root; i < tree_.count; ++i) {
            tree_.nodes[i].kind = tree_.nodes[i].kind == Kind::Leaf ? Kind::Leaf : Kind::ByMode;
        }
    }

    constexpr void ReadShape(int depth, bool isCoordinate = false)
    {
        if (Peek() != '(') {
            RequireRoom();
            if (isCoordinate && AcceptMark()) {
                tree_.AddLeaf(0, kMarkStride);
            } else {
                tree_.AddLeaf(isCoordinate ? ReadNumber(0, "a number or '('") : ReadNumber(1, "an extent or '('"), 1);
            }
            return;
        }
        const int tuple = Open(Kind::Tuple, depth);
        do {
            ReadShape(depth + 1, isCoordinate);
        } while (Accept(','));
        Expect(')', "',' or ')'");
        tree_.Close(tuple);
    }

    constexpr void ReadStride(int index)
    {
        Node& node = tree_.nodes[index];
        if (node.kind == Kind::Leaf) {
            node.stride = ReadNumber(0, "a stride (the shape has one extent here)");
            return;
        }
        for (int mode = index + 1; mode < index + node.span; mode += tree_.nodes[mode].span) {
            if (mode == index + 1) {
                Expect('(', "'(' (the shape has a tuple here)");
            } else {
                Expect(',', "',' (the shape has another entry here)");
            }
            ReadStride(mode);
        }
        Expect(')', "')' (the shape's tuple ends here)");
    }

    constexpr Number ReadNumber(Number least, const char* wanted)
    {
        if (Peek() == '-') {
            Fail("a number must not be negative");
        }
        const size_t start = position_;
        position_ += Peek() == '_';
        if (!AtDigit()) {
            Expected(position_ == start ? wanted : "a digit after '_'");
        }
        Number number = 0;
        bool overflow = false;
        for (; AtDigit() && !overflow; ++position_) {
            Number tens = 0;
            overflow = __builtin_mul_overflow(number, 10, &tens) ||
                       __builtin_add_overflow(tens, text_[position_] - '0', &number);
        }
        if (overflow || number < least) {
            position_ = start;
            Fail(overflow ? "overflow: a number must be below 2^63" : "this number must be at least 1");
        }
        return number;
    }

    constexpr int Open(Kind kind, int depth)
    {
        if (depth == kMaxLayoutDepth) {
            FailAtLimit("the nesting depth", kMaxLayoutDepth);
        }
        RequireRoom();
        ++position_;
        return tree_.Open(kind);
    }

    constexpr void RequireRoom() const
    {
        if (tree_.count == kMaxLayoutNodes) {
            FailAtLimit("the number of leaves and tuples", kMaxLayoutNodes);
        }
    }

    constexpr Tree Finish()
    {
        Peek();
        if (position_ != text_.size) {
            Expected("the end of the text");
        }
        return tree_;
    }

    static constexpr bool IsSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
    static constexpr bool IsVisible(char c) { return c > ' ' && c <= '~'; }

    constexpr bool AtDigit() const
    {
        return position_ < text_.size && text_[position_] >= '0' && text_[position_] <= '9';
    }

    constexpr char Peek()
    {
        while (position_ < text_.size && IsSpace(text_[position_])) {
            ++position_;
        }
        return position_ < text_.size ? text_[position_] : '\0';
    }

    constexpr bool Accept(char c)
    {
        const bool found = Peek() == c;
        position_ += found;
        return found;
    }

    // Before a digit, `_` only says that the number is static.
    constexpr bool AcceptMark()
    {
        const size_t start = position_;
        const bool found = takesMarks_ && Accept('_') && !AtDigit();
        position_ = found ? position_ : start;
        return found;
    }

    constexpr void Expect(char c, const char* wanted)
    {
        if (!Accept(c)) {
            Expected(wanted);
        }
    }

    [[noreturn]] void Expected(const char* wanted) const
    {
        char problem[160];
        const char found = position_ < text_.size ? text_[position_] : ' ';
        if (position_ == text_.size) {
            std::snprintf(problem, sizeof problem, "expected %s, but the text ends", wanted);
        } else if (IsVisible(found) || found == ' ') {
            std::snprintf(problem, sizeof problem, "expected %s, but found '%c'", wanted, found);
        } else {
            std::snprintf(problem, sizeof problem,
                          "expected %s, but found the byte 0x%02X, which is not printable ASCII", wanted,
                          static_cast<unsigned char>(found));
        }
        Fail(problem);
    }

    [[noreturn]] void FailAtLimit(const char* what, int limit) const
    {
        char problem[160];
        std::snprintf(problem, sizeof problem, "%s passes the limit of %d", what, limit);
        Fail(problem);
    }

    // Quotes the text round the column, with a caret below it.
    [[noreturn]] void Fail(const char* problem) const
    {
        constexpr size_t kContext = 60;
        const size_t first = position_ > kContext ? position_ - kContext : 0;
        char quoted[2 * kContext + 1] = {};
        char* next = quoted;
        for (size_t at = first; at < text_.size && at < first + 2 * kContext; ++at) {
            const char c = text_[at];
            *next++ = IsVisible(c) ? c : IsSpace(c) ? ' ' : '?';
        }
        detail::Refuse("column %zu: %s\n  %s\n  %*s^", position_ + 1, problem, quoted,
                       static_cast<int>(position_ - first), "");
    }

    Text text_;
    size_t position_ = 0;
    bool hadStride_ = false;
    bool takesMarks_ = false;
    Tree tree_{};
};

} // namespace algebra

// Spaces and CuTe's static marks, as in _4, are ignored. A lone integer n is n:1.
constexpr DynamicLayout ParseLayout(algebra::Text text) { return DynamicLayout(algebra::Parser(text).Layout()); }

// A layout, a list of tilers in brackets, or a shape: (4,8) is [4:1,8:1].
constexpr DynamicTiler ParseTiler(algebra::Text text) { return DynamicTiler(algebra::Parser(text).Tiler()); }

} // namespace fractile
