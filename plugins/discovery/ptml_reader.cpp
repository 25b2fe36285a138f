#include <knockon/stage.hpp>

#include "io/file_reader.hpp"
#include "model/ptml.hpp"
#include "tree_rows.hpp"

namespace knockon::discovery {
namespace {

constexpr std::size_t max_ptml_megabytes = 100;

class PtmlReader final {
public:
    struct Options {
        std::string path;

        void declare(OptionList& list) {
            list.add("path", path, "A process tree in PTML").input_file().required();
        }
    };

    static void ports(Ports& ports) {
        ports.output("model", get_process_tree_type(), "The process tree");
    }

    PtmlReader(const Options& options, Context context) : path_{options.path}, context_{context} {}

    // Parsed in `start`, so that an invalid model fails the run before the log is read.
    void start() {
        model_.tree = parse_ptml(io::read_small_file(path_, max_ptml_megabytes), path_);
    }

    bool pull() {
        emit_model(context_, model_);
        return false;
    }

private:
    std::string path_;
    Context context_;
    Model model_;
};

}  // namespace

Component make_ptml_reader() {
    return stage<PtmlReader>("ptml_reader", "Reads a process tree that ProM or pm4py saved");
}

}  // namespace knockon::discovery
