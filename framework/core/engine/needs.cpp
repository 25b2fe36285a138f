#include "engine/needs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace knockon::host {
namespace {

bool is_declared_column(const KnockonType& type, std::string_view name, bool include_optional) {
    for (const KnockonTableSpec& table : tables_of(type)) {
        for (const KnockonColumnSpec& column : std::span{table.columns, table.column_count}) {
            if (name == column.name && (include_optional || column.optional == 0)) return true;
        }
    }
    return false;
}

/// Whether the output's stage computes the column, so that `need` is not forwarded upstream.
bool is_satisfied_by(const Output& output, const KnockonNeed& need) {
    if (output.type->carries_attributes == 0) return true;
    if (need.name == nullptr) return false;
    const Stage& stage = *output.stage;
    // A stage that forwards rows of any type cannot supply their optional columns.
    const bool is_generic = output.port->accepts_any_type() && !stage.inputs.empty() &&
                            stage.inputs[0].source->type == output.type;
    return stage.provided_columns.contains(need.name) ||
           is_declared_column(*output.type, need.name, !stage.is_source() && !is_generic);
}

/// A stage receives each column in a single type.
void check_types_agree(const Stage& stage, const KnockonNeed& a, const KnockonNeed& b) {
    if (!requires_conversion(stage, a) || !requires_conversion(stage, b)) return;
    if (a.type == b.type || std::string_view{a.name} != b.name) return;
    throw std::runtime_error{fmt::format("the column \"{}\" is requested both as {} and as {}",
                                         a.name, name_of(Type{a.type}), name_of(Type{b.type}))};
}

void collect_downstream_needs(Output& output) {
    for (const Input* reader : output.readers) {
        for (const KnockonNeed& need : reader->needs) {
            if (!is_satisfied_by(output, need)) output.downstream_needs.push_back(need);
        }
    }
}

void forward_needs(Stage& stage) {
    for (const Input& input : stage.inputs) {
        if (input.port != stage.component->inputs.data()) continue;
        for (const Output& output : stage.outputs) {
            for (const KnockonNeed& need : output.downstream_needs)
                add_need(stage, input.get_index(), need);
        }
    }
}

}  // namespace

bool requires_conversion(const Stage& stage, const KnockonNeed& need) {
    return need.name != nullptr && need.type != 0 &&
           static_cast<const NeedOrigin*>(need.origin)->stage == &stage;
}

std::size_t add_need(Stage& stage, std::size_t input, KnockonNeed need) {
    if (input >= stage.inputs.size()) {
        throw std::runtime_error{"it requests a column of an input index that is out of range"};
    }
    if (need.name != nullptr) need.name = stage.store_text(need.name).c_str();
    if (need.origin == nullptr)
        need.origin = &stage.origins.emplace_back(NeedOrigin{&stage, stage.requester});
    std::vector<KnockonNeed>& needs = stage.inputs[input].needs;
    for (const KnockonNeed& other : needs) check_types_agree(stage, need, other);
    needs.push_back(need);
    return needs.size() - 1;
}

void plan_needs(Run& run) {
    for (Stage& stage : run.stages | std::views::reverse) {
        for (Output& output : stage.outputs) {
            if (output.type == nullptr) {
                throw UsageError{stage.location,
                                 fmt::format(R"(output "{}" of stage "{}" has no type)",
                                             output.port->name, stage.name)};
            }
            output.rows.resize(output.type->table_count);
            collect_downstream_needs(output);
        }
        stage.phase = Phase::planning;
        if (stage.component->methods.plan == nullptr) forward_needs(stage);
        stage.call(&KnockonStageMethods::plan);
        stage.phase = Phase::running;
    }
}

void check_required_columns(Stage& source) {
    const std::vector<std::string> columns{source.columns_seen.begin(), source.columns_seen.end()};
    for (const Output& output : source.outputs) {
        for (const KnockonNeed& need : output.downstream_needs) {
            if (need.required == 0 || need.name == nullptr) continue;
            if (source.columns_seen.contains(need.name)) continue;
            const Requester& requester = static_cast<const NeedOrigin*>(need.origin)->requester;
            const std::string data = source.files_read.empty()
                                         ? fmt::format("stage \"{}\"", source.name)
                                         : source.files_read.front();
            source.run.record_failure(
                {fmt::format("{} needs the column \"{}\", which {} lacks{}", requester.label,
                             need.name, data == "-" ? "standard input" : data,
                             suggest_name(need.name, columns, "it has")),
                 requester.location});
        }
    }
    source.run.throw_if_failed();
}

}  // namespace knockon::host
