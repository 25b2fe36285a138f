#include <knockon/archive.hpp>
#include <knockon/calendar.hpp>
#include <map>
#include <random>

#include "engine/batch_check.hpp"
#include "engine/batch_slice.hpp"
#include "engine/slab_pool.hpp"
#include "engine/spool.hpp"
#include "support/catch.hpp"

namespace knockon::test {
namespace {

using namespace std::chrono_literals;

const DataType& get_nested_type() {
    static const DataType type{"family",
                               1,
                               "Three generations",
                               {{"roots", {{"id", Type::integer}}},
                                {"children", {}, "roots"},
                                {"grandchildren", {}, "children"}}};
    return type;
}

BatchBuilder make_random_batch(std::mt19937& random) {
    BatchBuilder builder{get_nested_type()};
    const auto fill = [&](TableBuilder::Row row) {
        if (random() % 2 == 0) row.set("text", std::string(random() % 3, 'x'));
        if (random() % 2 == 0) row.set("symbol", Symbol{std::to_string(random() % 4)});
        if (random() % 2 == 0) row.set("flag", random() % 2 == 0);
        if (random() % 9 == 0) row.set("number", random() / 7.0);
    };
    for (std::size_t roots = random() % 12; roots > 0; --roots) {
        fill(builder.root().add_row().set("id", roots));
        for (std::size_t children = random() % 3; children > 0; --children) {
            fill(builder.table(1).add_row());
            for (std::size_t n = random() % 3; n > 0; --n) fill(builder.table(2).add_row());
        }
    }
    return builder;
}

/// Formats `rows` independently of their memory layout.
std::string format_rows(const Batch& batch, std::size_t table, RowRange rows) {
    std::string text;
    for (const std::uint32_t row : rows) {
        const Table from = batch.table(table);
        text += '(';
        if (const auto id = from.optional<std::int64_t>("id").get(row)) text += std::to_string(*id);
        if (const auto x = from.optional<Text>("text").get(row)) text.append(" t").append(*x);
        if (const auto x = from.optional<Symbol>("symbol").get(row))
            text.append(" s").append(x->text());
        if (const auto x = from.optional<bool>("flag").get(row)) text += *x ? " yes" : " no";
        if (const auto x = from.optional<double>("number").get(row))
            text += ' ' + std::to_string(*x);
        if (table < 2) text += format_rows(batch, table + 1, batch.table(table + 1).rows_of(row));
        text += ')';
    }
    return text;
}

std::string format_rows(const Batch& batch) {
    host::check_batch(&batch.abi(), get_nested_type());
    return format_rows(batch, 0, batch.root().rows());
}

TEST_CASE("slicing, appending and both encodings preserve a batch") {
    std::mt19937 random{1};
    for (int iteration = 0; iteration < 200; ++iteration) {
        BatchBuilder original = make_random_batch(random);
        const Batch full_batch = original.view();
        const auto size = static_cast<std::uint32_t>(full_batch.size());
        const auto split_row = static_cast<std::uint32_t>(random() % (size + 1));

        BatchBuilder joined{get_nested_type()};
        for (const RowRange rows : {RowRange{0, split_row}, RowRange{split_row, size}}) {
            const Symbols symbols = rows.first == 0 ? Symbols::as_text : Symbols::as_numbers;
            std::string bytes;
            encode(host::BatchSlice{full_batch, rows}.batch(), bytes, symbols);
            joined.append(Decoder{}.decode(get_nested_type(), bytes, symbols));
        }
        REQUIRE(format_rows(joined.view()) == format_rows(full_batch));
    }
}

TEST_CASE("spools that share a store return their own batches, in memory and on disk") {
    std::mt19937 random{2};
    host::SpoolStore store{64 << 10};
    std::array<std::optional<host::Spool>, 3> spools;
    std::array<std::vector<std::string>, 3> expected;
    for (int iteration = 0; iteration < 2000; ++iteration) {
        const std::size_t spool_index = random() % spools.size();
        std::optional<host::Spool>& spool = spools[spool_index];
        if (!spool) spool.emplace(store);
        BatchBuilder batch = make_random_batch(random);
        spool->append(batch.view());
        expected[spool_index].push_back(format_rows(batch.view()));
        if (random() % 100 > 0) continue;
        for (std::size_t i = 0; i < spool->size(); ++i) {
            REQUIRE(format_rows(spool->read(i)) == expected[spool_index][i]);
        }
        spool.reset();
        expected[spool_index].clear();
    }
}

TEST_CASE("a spool reuses the file ranges of destroyed spools") {
    std::mt19937 random{3};
    BatchBuilder batch = make_random_batch(random);
    host::SpoolStore store{0};
    host::Spool long_lived{store};
    for (int iteration = 0; iteration < 10; ++iteration) {
        host::Spool short_lived{store};
        for (int count = 0; count < 100; ++count) short_lived.append(batch.view());
        long_lived.append(batch.view());
    }
    std::string bytes;
    encode(batch.view(), bytes, Symbols::as_numbers);
    CHECK(store.get_file_size() == 110 * bytes.size());
    CHECK(format_rows(long_lived.read(0)) == format_rows(batch.view()));
}

TEST_CASE("a slab pool respects its budget and reclaims released blocks") {
    constexpr std::size_t budget = 1 << 20;
    const std::size_t size = GENERATE(1000, 60'000, 300'000);
    host::SlabPool pool{budget};
    for (int iteration = 0; iteration < 2; ++iteration) {
        std::vector<std::shared_ptr<char>> blocks;
        while (auto block = pool.allocate(size)) blocks.push_back(std::move(block));
        CHECK(blocks.size() * size <= budget);
        CHECK(blocks.size() * size >= budget * 3 / 4);
    }
}

TEST_CASE("a malformed batch is rejected with the column and the cause") {
    const auto get_error_message = [](const auto& fill) {
        BatchBuilder rows{get_nested_type()};
        fill(rows.root());
        try {
            return format_rows(rows.view());
        } catch (const std::runtime_error& error) {
            return std::string{error.what()};
        }
    };
    CHECK(get_error_message([](TableBuilder& roots) { roots.add_row().set("id", "1"); }) ==
          R"(column "id" of table "roots" must be of type integer, not text)");
    CHECK(get_error_message([](TableBuilder& roots) { roots.add_row().set("di", 1); }) ==
          R"(column "id" of table "roots" is missing; the table has di)");

    const int missing_row = GENERATE(0, 63, 64, 127, 149);
    const auto fill_all_but_one = [&](TableBuilder& roots) {
        for (int id = 0; id < 150; ++id) {
            roots.add_row().set("id", id == missing_row ? std::nullopt : std::optional{id});
        }
    };
    CHECK_THAT(get_error_message(fill_all_but_one),
               contains_substring("is required, but absent in some row"));
}

TEST_CASE("truncated encoded rows are rejected") {
    std::mt19937 random{3};
    std::string bytes;
    encode(make_random_batch(random).view(), bytes);
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        REQUIRE_THROWS(
            Decoder{}.decode(get_nested_type(), std::string_view{bytes}.substr(0, size)));
    }
}

TEST_CASE("an archive restores what it saved") {
    std::map<std::string, std::vector<Symbol>> names{{"a", {Symbol{"x"}, Symbol{}, Symbol{""}}}};
    std::optional<Time> time{Time{5us}};
    Archive saving;
    saving(names, time);

    decltype(names) restored_names{{"stale", {}}};
    std::optional<Time> restored_time;
    Archive{saving.saved()}(restored_names, restored_time);
    CHECK((restored_names == names && restored_time == time));
    CHECK_THROWS(Archive{std::string_view{saving.saved()}.substr(0, 20)}(restored_names));
}

TEST_CASE("a calendar counts working time only") {
    const Time monday{std::chrono::sys_days{std::chrono::January / 4 / 2021}};
    Calendar calendar;
    for (const auto day : {0h, 24h, 7 * 24h}) calendar.add(monday + day + 9h, monday + day + 17h);
    CHECK(calendar.between(monday + 16h, monday + 24h + 10h) == 2h);
    CHECK(calendar.between(monday + 20h, monday + 22h) == 0h);
    CHECK(calendar.between(monday + 9h, monday + 7 * 24h + 12h) == 19h);
    CHECK((calendar.when(calendar.clock(monday + 16h) + 2h) == monday + 24h + 10h));
}

}  // namespace
}  // namespace knockon::test
