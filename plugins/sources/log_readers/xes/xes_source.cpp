// Reads an XES file (IEEE 1849) as batches of the `log` type.
#include <fmt/format.h>

#include <boost/algorithm/string/predicate.hpp>

#include "log_source.hpp"
#include "parsing/reader_context.hpp"
#include "xes/assembler.hpp"
#include "xes/fragment_stream.hpp"
#include "xes/xes_rows.hpp"
#include "xes/xml_scanner.hpp"

namespace knockon::log_readers::xes {
namespace {

/// The number of items, from the first event on, that are sampled for event attribute keys.
constexpr std::size_t max_sampled_items = 2000;

std::string read_declared_encoding(std::string_view start) {
    std::string padded{start};
    padded.append(xml::padding, '\0');
    std::pmr::monotonic_buffer_resource arena;
    xml::Scanner scanner{std::string_view{padded}.substr(0, start.size()), arena};
    try {
        if (scanner.read_token() != xml::Token::declaration) return {};
    } catch (const std::exception&) {
        return {};  // The parser reports it, with its line.
    }
    return std::string{scanner.find_attribute("encoding").value_or("")};
}

KeyFilter make_all_keys_filter(const Wanted& wanted) {
    KeyFilter keys;
    keys.add_all(wanted.all());
    return keys;
}

class XesSource final : public LogSource {
public:
    XesSource(std::unique_ptr<io::Input> input, const parsing::ReaderOptions& options,
              Context context)
        : options_{options},
          context_{context},
          input_{std::move(input)},
          roles_{options},
          assembler_{options, roles_, context},
          fragments_{
              options.encoding.empty() ? apply_declared_encoding(*input_) : *input_,
              make_all_keys_filter(context.wanted()),
              {roles_.get_time_keys(context.wanted()), options.timestamp_format, options.timezone},
              default_block_size} {}

    bool pull() override {
        auto fragment = fragments_.read_fragment();
        if (!fragment) {
            finish();
            return false;
        }
        try {
            assemble_fragment(*fragment);
        } catch (const xml::SyntaxError& error) {
            fail(fragment->get_line_number(error.position), error.what());
        }
        fragments_.recycle_fragment(std::move(fragment));
        parsing::report_progress(context_, input_->get_progress());
        return true;
    }

private:
    void assemble_fragment(const Fragment& fragment) {
        unknown_count_ += fragment.unknown_elements;
        for (const Item& item : fragment.items) {
            const auto values = fragment.get_values(item);
            const auto element_kind = structure_.classify_item(item, values);
            if (!roles_resolved_ && item.kind == Item::Kind::event) resolve_roles(fragment, item);
            unknown_count_ += element_kind == ElementKind::unknown ? 1 : 0;
            assembler_.add(element_kind, item, values);
        }
    }

    void resolve_roles(const Fragment& fragment, const Item& first_event) {
        std::size_t remaining_items = max_sampled_items;
        const auto sample = [&](const Fragment& part, std::span<const Item> items) {
            for (const Item& item : items.first(std::min(remaining_items, items.size()))) {
                --remaining_items;
                if (item.kind != Item::Kind::event) continue;
                for (const Value& value : part.get_values(item)) sample_.emplace(value.key);
            }
        };
        sample(fragment, {&first_event, fragment.items.data() + fragment.items.size()});
        for (const auto& next_fragment : fragments_.peek_fragments(remaining_items))
            sample(*next_fragment, next_fragment->items);

        roles_.resolve_keys(options_, sample_, assembler_.get_header(), input_->get_name(),
                            context_);
        fragments_.enable_read_ahead(roles_.make_key_filter(options_, context_.wanted()),
                                     context_.threads());
        roles_resolved_ = true;
    }

    void finish() {
        if (const auto problem = structure_.find_end_of_file_error(fragments_.ends_inside_item())) {
            fail(fragments_.get_last_line(), *problem);
        }
        assembler_.finish(input_->get_name(), sample_);
        context_.count("elements and texts left out as not XES", unknown_count_);
    }

    [[noreturn]] void fail(std::int64_t line, std::string_view problem) const {
        throw std::runtime_error{fmt::format("{}:{}: {}", input_->get_name(), line, problem)};
    }

    const parsing::ReaderOptions& options_;
    Context context_;
    std::unique_ptr<io::Input> input_;
    Roles roles_;
    StructureValidator structure_;
    Assembler assembler_;
    FragmentStream fragments_;
    KeySet sample_;
    bool roles_resolved_ = false;
    std::int64_t unknown_count_ = 0;
};

}  // namespace

// XML 1.0 §4.3.3: a byte order mark decides, then the declaration.
io::Input& apply_declared_encoding(io::Input& input) {
    if (input.has_byte_order_mark()) return input;
    // .NET declares UTF-16 in files that it saves as UTF-8. A declaration that parses as UTF-8
    // cannot be UTF-16.
    const auto declared = read_declared_encoding(input.peek(1024));
    if (!boost::istarts_with(declared, "utf-16")) input.convert_from(declared);
    return input;
}

}  // namespace knockon::log_readers::xes

namespace knockon::log_readers {

std::unique_ptr<LogSource> open_xes(std::unique_ptr<io::Input> input,
                                    const parsing::ReaderOptions& options, Context context) {
    return std::make_unique<xes::XesSource>(std::move(input), options, context);
}

}  // namespace knockon::log_readers
