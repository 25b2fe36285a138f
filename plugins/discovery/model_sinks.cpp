#include <knockon/stage.hpp>

#include "io/output_path.hpp"
#include "model/pnml.hpp"
#include "model/ptml.hpp"
#include "tree_rows.hpp"

namespace knockon::discovery {
namespace {

constexpr char ptml_sink_name[] = "ptml_sink";
constexpr char pnml_sink_name[] = "pnml_sink";

template <const char* name, std::string (*format)(const ProcessTree&)>
class ModelSink final {
public:
    struct Options {
        std::string path;

        void declare(OptionList& list) {
            list.add("path", path, "The file to write").output_file().required();
        }
    };

    static void ports(Ports& ports) {
        ports.input("model", get_process_tree_type(), "One process tree");
    }

    ModelSink(const Options& options, Context context) : path_{options.path}, context_{context} {
        io::validate_output_path(context, name, path_);
    }

    void process(const Batch& batch) {
        for (const Model& model : read_models(batch)) {
            if (std::exchange(is_written_, true)) {
                throw std::runtime_error{
                    "input \"model\" has several trees; a file can contain only one"};
            }
            context_.open_file(path_).write(format(model.tree));
        }
    }

private:
    std::string path_;
    Context context_;
    bool is_written_ = false;
};

std::string format_tree_as_pnml(const ProcessTree& tree) {
    return to_pnml(to_petri_net(tree));
}

}  // namespace

Component make_ptml_sink() {
    return stage<ModelSink<ptml_sink_name, to_ptml>>(ptml_sink_name,
                                                     "Writes a process tree as PTML");
}

Component make_pnml_sink() {
    return stage<ModelSink<pnml_sink_name, format_tree_as_pnml>>(
        pnml_sink_name, "Writes a process tree's Petri net as PNML");
}

}  // namespace knockon::discovery
