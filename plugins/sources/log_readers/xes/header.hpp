// The declarations that precede the traces of an XES file.
#pragma once

#include <knockon/builder.hpp>

#include "xes/structure_validator.hpp"

namespace knockon::log_readers::xes {

struct Classifier {
    std::string name;
    std::string keys;  ///< as written: separated by spaces, and in single quotes if they hold one
};

class Header final {
public:
    /// Adds an extension, a classifier or a global attribute.
    void add(ElementKind element_kind, std::span<const Value> values);

    /// The classifiers with event scope.
    const std::vector<Classifier>& get_classifiers() const { return classifiers_; }

    bool has_markup() const;

    /// Stores the declarations as XML, so that an XES writer can reproduce them.
    void write_markup(TableBuilder& table, std::size_t row) const;

private:
    std::vector<Classifier> classifiers_;
    std::string extension_markup_;
    std::string trace_global_markup_;
    std::string event_global_markup_;
    std::string classifier_markup_;
};

}  // namespace knockon::log_readers::xes
