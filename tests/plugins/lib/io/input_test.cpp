#include "io/input.hpp"

#include "io/utf8.hpp"
#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace knockon::test {
namespace {

std::string read_remaining(io::Input& input, std::size_t step) {
    std::string text;
    std::string buffer(step, '\0');
    while (const auto count = input.read(buffer)) text.append(buffer, 0, count);
    return text;
}

std::string read_entire_file(const Workspace& workspace, std::string_view name,
                             const std::string& encoding = "", std::size_t step = 1000) {
    io::Input input{workspace.get_path(name), encoding};
    return read_remaining(input, step);
}

TEST_CASE("gzip is decompressed regardless of file name, member count and padding") {
    const Workspace workspace;
    workspace.run_checked(
        "seq 100000 > text; (head -n 7 text | gzip; gzip < /dev/null; tail -n +8 text | gzip; head "
        "-c 9 /dev/zero) > packed");
    const bool same = read_entire_file(workspace, "packed", "", GENERATE(7, 1 << 20)) ==
                      workspace.read_text("text");
    CHECK(same);
}

TEST_CASE("a file that is truncated while it is read is rejected") {
    const Workspace workspace;
    workspace.run_checked("seq 100000 > text");
    io::Input input{workspace.get_path("text")};
    workspace.run_checked("truncate -s 5000 text");
    CHECK_THROWS_WITH(read_remaining(input, 1000), contains_substring("to 5000 bytes while"));
}

TEST_CASE("gzip that is truncated, corrupt or followed by other bytes is rejected") {
    const Workspace workspace;
    workspace.run_checked("seq 50 > text; gzip text");
    const auto compressed = workspace.read_text("text.gz");
    const auto check_rejected = [&](const std::string& bytes) {
        workspace.write_text("bad.gz", bytes);
        CAPTURE(bytes.size());
        CHECK_THROWS_WITH(read_entire_file(workspace, "bad.gz"),
                          contains_substring("bad.gz: the gzip data"));
    };
    for (std::size_t size = 2; size < compressed.size(); ++size)
        check_rejected(compressed.substr(0, size));
    for (std::size_t size = 1; size < compressed.size(); ++size)
        check_rejected(compressed + compressed.substr(0, size));
    check_rejected(compressed + "and then some more text");
    auto wrong_checksum = compressed;
    wrong_checksum[compressed.size() - 6] ^= 1;
    check_rejected(wrong_checksum);
}

TEST_CASE("a plain file can be read by offset, without its byte order mark") {
    const Workspace workspace;
    workspace.write_text("text",
                         "\xEF\xBB\xBF"
                         "0123456789");
    io::Input input{workspace.get_path("text")};
    std::string part(4, '\0');
    CHECK(input.get_plain_size() == 10U);
    CHECK(input.peek(3) == "012");
    CHECK(input.read_at(7, part) == 3);
    CHECK(part.starts_with("789"));
    CHECK(read_remaining(input, 2) == "0123456789");
}

TEST_CASE("other encodings are converted, also across the blocks of the converter") {
    const Workspace workspace;
    std::string text;
    for (int line = 0; line < 30'000; ++line) text += "é📦\n\n\n";
    workspace.write_text("text", text);
    workspace.run_checked("iconv -f utf-8 -t utf-16 text | gzip > wide");
    const bool same = read_entire_file(workspace, "wide", "utf-16") == text;
    CHECK(same);
}

TEST_CASE("unreadable input is rejected with its cause") {
    const Workspace workspace;
    workspace.write_text("text", "a\nb\x81");
    workspace.write_text("book", "PK\x03\x04");
    CHECK_THROWS_WITH(read_entire_file(workspace, "text", "windows-1252"),
                      contains_substring("text:2: the byte 0x81"));
    CHECK_THROWS_WITH(read_entire_file(workspace, "text", "klingon"),
                      contains_substring("unknown encoding"));
    CHECK_THROWS_WITH(read_entire_file(workspace, "book"), contains_substring("zip archive"));
    CHECK_THROWS_WITH(read_entire_file(workspace, "absent"), contains_substring("No such file"));
    CHECK_THROWS_WITH(read_entire_file(workspace, ""), contains_substring("Is a directory"));
}

TEST_CASE("the first byte that is not UTF-8 is found") {
    CHECK_FALSE(io::find_invalid_utf8("aé審📦"));
    CHECK(io::find_invalid_utf8("é\xE9z") == 2U);
    CHECK(io::find_invalid_utf8("ab\xED\xA0\x80") == 2U);
    CHECK(io::find_invalid_utf8("a\xC3") == 1U);
}

}  // namespace
}  // namespace knockon::test
