// What the library does with the elements of a tensor of either API: it prints them, or saves them for NumPy. Neither
// orders any pipes, counts as an access, or takes modelled time.
#pragma once

#include <type_traits>

#include <fractile/tensor/cells.hpp>

namespace fractile {
namespace detail {

// Calls put(stream, text) once, so that the matrices of several cores do not mix.
void PrintCells(const Cells& cells, const Notation& notation, void* stream,
                void (*put)(void* stream, const char* text));
bool SaveCells(const Cells& cells, const char* path);

template <class TensorType, class = void>
inline constexpr bool kIsOfTensorApi = false;
template <class TensorType>
inline constexpr bool kIsOfTensorApi<TensorType, std::void_t<typename TensorType::layoutType>> = true;

// Each API declares its own function, which argument-dependent lookup finds. So this header needs neither API.
template <class TensorType>
Cells CellsOf(const TensorType& tensor)
{
    if constexpr (kIsOfTensorApi<TensorType>) {
        return CellsOfLayout(tensor);
    } else {
        return CellsOfView(tensor.Untyped(), tensor.ShapeIfNoted());
    }
}

template <class Stream, class TensorType>
Stream& PrintTensor(Stream& stream, const TensorType& tensor)
{
    PrintCells(detail::CellsOf(tensor), Notation::Of(stream), &stream,
               [](void* erased, const char* text) { *static_cast<Stream*>(erased) << text; });
    return stream;
}

} // namespace detail

// Writes the tensor, in its logical shape, as a file for numpy.load. `path` is a C string or a std::string. False on a
// core that lacks the tensor's memory, and after an error if the file cannot be written.
template <class TensorType, class Path>
bool SaveNpy(const TensorType& tensor, const Path& path)
{
    return detail::SaveCells(detail::CellsOf(tensor), &path[0]);
}

} // namespace fractile
