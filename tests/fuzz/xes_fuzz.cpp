// Any input parses identically at every block size, and yields a valid log or an error.
#include <cstdlib>
#include <knockon/log.hpp>
#include <map>

#include "log_source.hpp"
#include "plugins/sources/log_readers/xes/memory_file.hpp"
#include "plugins/sources/log_readers/xes/parsed_xes.hpp"

namespace knockon::fuzz {
namespace {

std::map<std::string, KnockonSymbol> symbols;
const KnockonNeed all_columns{};
std::size_t need_count = 0;

void require(bool condition) {
    if (!condition) std::abort();
}

KnockonStatus check_batch(KnockonContext*, std::size_t, const KnockonBatch* abi) {
    const Batch batch{*abi};
    BatchBuilder copy{types::log()};
    copy.append(batch);  // touches every value

    const Traces log{batch};
    std::size_t events = 0;
    for (const auto trace : log.rows()) {
        require(!log.cases[trace].view().empty());
        const RowRange rows = log.events_of(trace);
        events += rows.size();
        for (const auto row : rows) {
            require(static_cast<bool>(log.activities[row]));
            require(row == rows.first || log.times[row - 1] <= log.times[row]);
        }
    }
    require(events == log.events.size());
    return KNOCKON_OK;
}

/// A stub host with the functions that a reader calls.
KnockonHost make_reader_host() {
    static const KnockonStageInfo info{.name = "log", .threads = 1, .batch_rows = 3};
    KnockonHost host{};
    host.intern = [](KnockonText text) {
        return symbols.emplace(detail::from_abi(text), symbols.size() + 1).first->second;
    };
    host.say = [](KnockonContext*, std::uint32_t, KnockonText) {};
    host.count = [](KnockonContext*, KnockonText, std::int64_t) {};
    host.progress = [](KnockonContext*, std::uint64_t, std::uint64_t) {};
    host.info = [](KnockonContext*) { return &info; };
    host.wanted = [](KnockonContext*, std::size_t, std::size_t* count) {
        *count = need_count;
        return &all_columns;
    };
    host.offer_columns = [](KnockonContext*, const KnockonText*, std::size_t) {
        return KnockonStatus{KNOCKON_OK};
    };
    host.emit = check_batch;
    return host;
}

/// `option_bits` selects the reader options.
void read_log(const std::string& path, std::size_t option_bits) {
    static const KnockonHost host = make_reader_host();
    detail::host = &host;
    symbols.clear();
    need_count = option_bits & 1U;
    parsing::ReaderOptions options;
    if ((option_bits & 2U) != 0) options.on_bad_row = parsing::OnBadRow::skip;
    if ((option_bits & 12U) == 0) options.case_columns = {"id"};
    try {
        const auto source =
            log_readers::open_xes(std::make_unique<io::Input>(path), options, Context{nullptr});
        while (source->pull()) {
        }
    } catch (const std::runtime_error& error) {
        require(std::string_view{error.what()}.starts_with(path));
    }
}

}  // namespace
}  // namespace knockon::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace knockon;
    const std::string_view bytes{reinterpret_cast<const char*>(data), size};
    const test::MemoryFile file{bytes};
    // A gzip error and an XML error may be detected in either order.
    if (!bytes.starts_with("\x1F\x8B")) {
        const auto single_pass = test::parse_xes(file.get_path(), size + 1);
        fuzz::require(test::parse_xes(file.get_path(), 16 + size * 7919 % 400) == single_pass);
    }
    fuzz::read_log(file.get_path(), size);
    return 0;
}
