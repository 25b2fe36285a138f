#include "ocel/ocel.hpp"
#include "storage/memory_limit.hpp"

namespace knockon::log_readers::ocel {

void MemoryMeter::add_bytes(std::size_t bytes) {
    total_bytes_ += bytes;
    if (!storage::exceeds_memory_budget(total_bytes_, budget_)) return;
    throw std::runtime_error{input_.get_name() +
                             ": an OCEL log is read into memory, and this one exceeds the memory "
                             "limit; raise --memory-limit"};
}

std::string MemoryMeter::read_bytes(io::Input& input) {
    constexpr std::size_t read_size = 1 << 20;
    std::string bytes;
    for (std::size_t count = read_size; count == read_size;) {
        const std::size_t size = bytes.size();
        bytes.resize(size + read_size);
        count = input.read(std::span{bytes}.subspan(size));
        bytes.resize(size + count);
        input.check_expansion(bytes.size());
        add_bytes(2 * count);  // For the growth of the buffer, and then for the parser.
    }
    return bytes;
}

}  // namespace knockon::log_readers::ocel
