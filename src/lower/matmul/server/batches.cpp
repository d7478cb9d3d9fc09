// Computes a batch of blocks.
#include "lower/matmul/server/session.hpp"
#include "lower/matmul/storage.hpp"

namespace fractile {

// Binds the inputs of one product, and returns the place of its C.
MatmulOutput MatmulSession::SelectProduct(const MatmulContext& batch, const MatmulRequest& request, int64_t index)
{
    const TilingCase& product = batch.product;
    const auto move = [](BoundTensor& tensor, const MatrixPlace& place, DataType type) {
        tensor.address = Advanced(tensor.address, place.offset, type);
        tensor.pitch = place.pitch;
    };
    const BatchProduct places = modules_.batch->ProductAt(batch, request.batch, index);
    context_ = batch;
    move(context_.inputs[static_cast<size_t>(MatmulInput::A)], places.a, product.a.type);
    move(context_.inputs[static_cast<size_t>(MatmulInput::B)], places.b, product.b.type);
    move(context_.bias, places.bias, product.bias.type);
    pipeline_.ForgetTiles();
    return {Advanced(request.output.address, places.c.offset, product.c.type), places.c.pitch, request.output.atomic};
}

void MatmulSession::ComputeBatch(const MatmulRequest& request)
{
    const MatmulContext batch = ContextOfBatch(context_);
    const int64_t products = request.batch.Products();
    const int64_t terms = batch.ProductsPerSum();

    // Each tile gathers all its terms in L0C, so C is converted once, and has the bias once.
    const auto storeSum = [&](int64_t first, int64_t tile) {
        MatmulOutput c;
        std::optional<SummedTile> sums;
        for (int64_t term = 0; term < terms && noError_; ++term) {
            c = SelectProduct(batch, request, first + term);
            cursor_ = Cursor{tile};
            sums = SumNext(term > 0, false);
        }
        Store(c, sums);
    };
    noError_ = noError_ && (!request.accumulate || SumsAreIntact());
    for (int64_t first = 0; first < request.rounds * products; first += terms) {
        if (terms == 1) {
            cursor_ = Cursor{};
            StoreAll(SelectProduct(batch, request, first), request.accumulate);
        }
        for (int64_t tile = 0; terms > 1 && tile < batch.TileCount(); ++tile) {
            storeSum(first, tile);
        }
        if (request.deliversParts && (first + terms) % products == 0) {
            Deliver({block_});
        }
    }
    mayAccumulate_ = request.rounds * products * context_.TileCount() == 1;
}

} // namespace fractile
