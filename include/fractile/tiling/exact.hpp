// The numbers that tiling rules compute with: they never wrap, and may be unknown.
#pragma once

namespace fractile {

// The largest product in a rule has three 32-bit fields and an element size.
__extension__ using WideInteger = __int128;

// Whatever is computed from an unknown is unknown, and every comparison with one is false.
class Exact {
public:
    constexpr Exact() = default;
    constexpr Exact(WideInteger value) : value_(value), known_(true) {}

    constexpr bool Known() const { return known_; }
    constexpr WideInteger Value() const { return value_; }

    friend constexpr Exact operator+(Exact a, Exact b) { return IfBothKnown(a, b, a.value_ + b.value_); }
    friend constexpr Exact operator-(Exact a, Exact b) { return IfBothKnown(a, b, a.value_ - b.value_); }
    friend constexpr Exact operator*(Exact a, Exact b) { return IfBothKnown(a, b, a.value_ * b.value_); }
    friend constexpr Exact operator&(Exact a, Exact b) { return IfBothKnown(a, b, a.value_ & b.value_); }
    friend constexpr Exact operator/(Exact a, Exact b)
    {
        return b > 0 ? IfBothKnown(a, b, a.value_ / b.value_) : Exact();
    }
    friend constexpr Exact operator%(Exact a, Exact b) { return a - a / b * b; }

    friend constexpr bool operator==(Exact a, Exact b) { return a.known_ && b.known_ && a.value_ == b.value_; }
    friend constexpr bool operator<(Exact a, Exact b) { return a.known_ && b.known_ && a.value_ < b.value_; }
    friend constexpr bool operator>(Exact a, Exact b) { return b < a; }
    friend constexpr bool operator!=(Exact a, Exact b) { return a < b || b < a; }

    constexpr Exact DividedUp(Exact divisor) const { return (*this + divisor - 1) / divisor; }
    constexpr Exact RoundedUp(Exact multiple) const { return DividedUp(multiple) * multiple; }

    // `result` if this number is known, and otherwise an unknown. It is for a result that was chosen by a comparison.
    constexpr Exact IfKnown(Exact result) const { return known_ ? result : Exact(); }

private:
    static constexpr Exact IfBothKnown(Exact a, Exact b, WideInteger value) { return a.IfKnown(b.IfKnown(value)); }

    WideInteger value_ = 0;
    bool known_ = false;
};

} // namespace fractile
