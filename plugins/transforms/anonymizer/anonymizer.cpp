#include <fmt/format.h>

#include <array>
#include <knockon/stage.hpp>

#include "pseudonymizer.hpp"
#include "storage/memory_limit.hpp"

namespace knockon::anonymizer {
namespace {

class Anonymizer final {
public:
    struct Options {
        std::string mapping = "pseudonyms.jsonl";
        std::vector<std::string> retain;

        void declare(OptionList& list) {
            list.add("mapping", mapping, "The file for the original values, with mode 0600")
                .output_file()
                .secret();
            list.add("retain", retain, "The columns whose values are not replaced");
        }
    };

    static constexpr std::array output_names{"first", "second", "third", "fourth"};

    static void ports(Ports& ports) {
        ports.input("rows", any_type, "Up to four inputs, which share their pseudonyms").many();
        for (const char* name : output_names) {
            ports.output(name, any_type, "The input at this position, with pseudonyms");
        }
    }

    Anonymizer(const Options& options, Context context)
        : options_{options}, context_{context}, pseudonymizer_{options.retain} {
        if (context.inputs().size() > output_names.size()) {
            throw std::runtime_error{fmt::format("it accepts at most {} inputs, but has {}",
                                                 output_names.size(), context.inputs().size())};
        }
        for (std::size_t index = 1; index < context.inputs().size(); ++index) {
            context.set_output_type(index, context.inputs()[index].type->name);
        }
        if (!context.is_live()) context.observe_first();
    }

    void plan() {
        for (std::size_t index = 0; index < context_.inputs().size(); ++index) {
            const Wanted requested = context_.wanted(index);
            for (const KnockonNeed& need : requested.needs()) context_.need(need, index);
        }
    }

    void start() {
        const WriteMode mode = context_.is_live() ? WriteMode::append : WriteMode::whole;
        mapping_file_ = context_.open_file(options_.mapping, mode);
        context_.note("case ids, resources and attribute values are pseudonyms");
        if (options_.retain.empty()) return;
        context_.note(fmt::format("with original values: {}", fmt::join(options_.retain, ", ")));
    }

    void observe(const Batch& batch) {
        pseudonymizer_.collect_cases(batch);
        check_memory_usage();
    }

    void observed() {
        pseudonymizer_.number_collected_cases();
        write_mapping();
    }

    void process(const Batch& batch) {
        check_needs_accept_pseudonyms(batch);
        const Batch replaced = pseudonymizer_.replace_values(batch);
        check_memory_usage();
        // A pseudonym is in the mapping before it is in any other file.
        if (context_.is_live()) write_mapping();
        context_.emit(replaced, batch.input());
    }

    void finish() { write_mapping(); }
    void state(Archive& archive) { archive(pseudonymizer_); }

private:
    /// A stage that requests a type other than text computes with the values.
    void check_needs_accept_pseudonyms(const Batch& batch) const {
        for (const KnockonNeed& need : context_.needs(batch.input())) {
            const Type type{need.type};
            if (need.name == nullptr || type == Type::any || type == Type::text ||
                type == Type::symbol)
                continue;
            for (std::size_t index = 0; index < batch.type().table_count; ++index) {
                const KnockonColumn* column = batch.table(index).find(need.name);
                if (column == nullptr || !pseudonymizer_.is_replaced(*column)) continue;
                throw OptionError{
                    "retain",
                    fmt::format("a later stage computes with the {} column \"{}\"; to "
                                "pass its original values, add {}",
                                name_of(type), need.name, context_.flag("retain", need.name))};
            }
        }
    }

    void check_memory_usage() const {
        if (storage::exceeds_memory_budget(pseudonymizer_.estimate_memory_usage(),
                                           context_.memory_budget())) {
            throw std::runtime_error{
                "the distinct values and their pseudonyms exceed the memory limit; raise "
                "--memory-limit"};
        }
    }

    void write_mapping() {
        for (const io::TextBuffer& lines : pseudonymizer_.take_mapping_lines()) {
            mapping_file_.write(lines.get_view());
        }
    }

    const Options& options_;
    Context context_;
    Pseudonymizer pseudonymizer_;
    File mapping_file_;
};

}  // namespace

Component make_anonymizer() {
    return stage<Anonymizer>("anonymizer",
                             "Replaces case ids, resources and attribute values with pseudonyms");
}

}  // namespace knockon::anonymizer
