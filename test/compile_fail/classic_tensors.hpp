// Classic tensors for the files of mistakes. Nothing here runs, so these need no bodies.
#pragma once

#include <fractile/classic/tensors.hpp>

template <class Element>
AscendC::LocalTensor<Element> Local();

template <class Element>
AscendC::GlobalTensor<Element> Global();
