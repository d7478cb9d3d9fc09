// Engines: the part of a tensor that says where its elements are. They own nothing.
#pragma once

#include <fractile/tensor/forward.hpp>
#include <fractile/tensor/location.hpp>

namespace AscendC::Te {

template <class Iterator>
class ConstViewEngine {
public:
    using iterator = Iterator;
    using elementType = fractile::detail::PointeeOf<Iterator>;
    using valueType = Std::remove_cv_t<elementType>;
    using reference = Std::add_lvalue_reference_t<elementType>;

    constexpr ConstViewEngine(Iterator begin = {}) : begin_(begin) {}

    constexpr const Iterator& Begin() const { return begin_; }

protected:
    Iterator begin_;
};

template <class Iterator>
class ViewEngine : public ConstViewEngine<Iterator> {
public:
    constexpr ViewEngine(Iterator begin = {}, CacheMode mode = CacheMode::CACHE_MODE_NORMAL)
        : ConstViewEngine<Iterator>(begin), mode_(mode)
    {
    }
    constexpr ViewEngine(Iterator begin, uint8_t mode) : ViewEngine(begin, static_cast<CacheMode>(mode)) {}

    using ConstViewEngine<Iterator>::Begin;
    constexpr Iterator& Begin() { return this->begin_; }

    constexpr void SetCacheMode(CacheMode mode) { mode_ = mode; }
    constexpr uint8_t GetCacheMode() const { return static_cast<uint8_t>(mode_); }

    template <class Index>
    constexpr ViewEngine operator+(Index elements) const
    {
        return {this->begin_ + elements, mode_};
    }

private:
    CacheMode mode_;
};

// Of a tensor or an engine.
template <class T>
using GetMemLocation = typename Std::remove_cvref_t<T>::iterator::ptrPattern;

} // namespace AscendC::Te
