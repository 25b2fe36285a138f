#pragma once

#include <knockon/batch.hpp>

namespace knockon::host {

/// A view of a range of root rows with their descendants. Only the slice that starts at row 0
/// includes the header rows.
class BatchSlice final {
public:
    BatchSlice(const Batch& source, RowRange rows);
    BatchSlice(const BatchSlice&) = delete;
    BatchSlice& operator=(const BatchSlice&) = delete;

    Batch batch() const { return Batch{abi_}; }

private:
    std::vector<KnockonTable> tables_;
    std::vector<std::vector<KnockonColumn>> columns_;
    std::vector<std::vector<std::uint32_t>> offsets_;
    KnockonBatch abi_;
};

}  // namespace knockon::host
