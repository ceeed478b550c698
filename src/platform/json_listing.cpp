#include "netdryrun/platform/json_listing.hpp"

#include <boost/json/basic_parser_impl.hpp>
#include <boost/json/monotonic_resource.hpp>
#include <boost/json/value_stack.hpp>

namespace netdryrun::platform {
namespace {

// Room for a prefix with thousands of paths. It is what ends a flood that is no listing.
constexpr std::size_t longest_entry = std::size_t{16} << 20U;

/// Takes the parser's events, and builds one value for each entry and each member of the head.
class EntryBuilder {
public:
    using Text = boost::json::string_view;
    using Code = boost::json::error_code;
    static constexpr std::size_t max_object_size = longest_entry, max_array_size = longest_entry,
                                 max_key_size = longest_entry, max_string_size = longest_entry;

    explicit EntryBuilder(JsonListing::Terms terms)
        : terms_(std::move(terms)), in_listing_(terms_.member.empty()) {}

    std::uint64_t entries() const { return entries_; }

    void end() const {
        if (terms_.on_end)
            terms_.on_end(Json(head_));
    }

    bool on_object_begin(Code& /*code*/) {
        if (depth_ == 1 && !in_listing_ && key_ == terms_.member) {
            head_.get_object()[std::exchange(key_, {})].emplace_object();
            in_listing_ = true;
            entry_depth_ = 2;
        } else if (depth_ > 0) {
            begin();
        }
        ++depth_;
        return true;
    }

    bool on_object_end(std::size_t size, Code& /*code*/) {
        if (depth_-- > entry_depth_) {
            stack_.push_object(size);
            return complete();
        }
        in_listing_ = false;
        entry_depth_ = 1;
        return true;
    }

    bool on_array_begin(Code& /*code*/) {
        begin();
        ++depth_;
        return true;
    }

    bool on_array_end(std::size_t size, Code& /*code*/) {
        --depth_;
        stack_.push_array(size);
        return complete();
    }

    bool on_key_part(Text part, std::size_t /*size*/, Code& /*code*/) {
        if (depth_ == entry_depth_)
            key_ += part;
        else
            stack_.push_chars(part);
        return true;
    }

    bool on_key(Text part, std::size_t /*size*/, Code& /*code*/) {
        if (depth_ == entry_depth_)
            key_ += part;
        else
            stack_.push_key(part);
        return true;
    }

    bool on_string_part(Text part, std::size_t /*size*/, Code& /*code*/) {
        begin().push_chars(part);
        return true;
    }

    bool on_string(Text part, std::size_t /*size*/, Code& /*code*/) {
        begin().push_string(part);
        return complete();
    }

    bool on_int64(std::int64_t number, Text /*text*/, Code& /*code*/) {
        begin().push_int64(number);
        return complete();
    }

    bool on_uint64(std::uint64_t number, Text /*text*/, Code& /*code*/) {
        begin().push_uint64(number);
        return complete();
    }

    bool on_double(double number, Text /*text*/, Code& /*code*/) {
        begin().push_double(number);
        return complete();
    }

    bool on_bool(bool truth, Code& /*code*/) {
        begin().push_bool(truth);
        return complete();
    }

    bool on_null(Code& /*code*/) {
        begin().push_null();
        return complete();
    }

    static bool on_document_begin(Code& /*code*/) { return true; }
    static bool on_document_end(Code& /*code*/) { return true; }
    static bool on_number_part(Text /*part*/, Code& /*code*/) { return true; }
    static bool on_comment_part(Text /*part*/, Code& /*code*/) { return true; }
    static bool on_comment(Text /*part*/, Code& /*code*/) { return true; }

private:
    boost::json::value_stack& begin() {
        if (!std::exchange(is_building_, true)) {
            memory_.release();
            stack_.reset(&memory_);
        }
        return stack_;
    }

    bool complete() {
        if (depth_ > entry_depth_)
            return true;
        is_building_ = false;
        const auto value = stack_.release();
        if (!in_listing_ && key_ == terms_.member)
            not_understood("an object was expected");
        if (!in_listing_)
            head_.get_object()[key_] = value;
        else if (++entries_ <= terms_.most_entries)
            terms_.on_entry(key_, Json(value), Json(head_));
        else
            throw Unready("the listing has more than the limit of {} entries", terms_.most_entries);
        key_.clear();
        return true;
    }

    JsonListing::Terms terms_;
    bool in_listing_, is_building_ = false;
    std::size_t depth_ = 0, entry_depth_ = 1;
    std::uint64_t entries_ = 0;
    std::string key_;
    boost::json::value head_ = boost::json::object();
    std::array<unsigned char, 8192> usual_entry_{};
    boost::json::monotonic_resource memory_{usual_entry_.data(), usual_entry_.size()};
    boost::json::value_stack stack_;
};

} // namespace

class JsonListing::Parser {
public:
    explicit Parser(Terms terms) : parser_(boost::json::parse_options(), std::move(terms)) {}

    void read(std::string_view piece, bool has_more) {
        if (!has_begun_ && !trim(piece).empty()) {
            if (!trim(piece).starts_with('{'))
                throw Unready("{}", one_line(piece));
            has_begun_ = true;
        }
        if (!has_begun_ && !has_more)
            not_understood("there is none");

        const auto entries = parser_.handler().entries();
        boost::json::error_code error;
        const auto used =
            parser_.done() ? 0 : parser_.write_some(has_more, piece.data(), piece.size(), error);
        if (error && !has_more)
            not_understood("it is cut short");
        if (const auto rest = trim(piece.substr(used)); error || !rest.empty())
            not_understood(fmt::format("broken JSON at '{}'", rest.substr(0, 100)));
        since_entry_ = parser_.handler().entries() == entries ? since_entry_ + piece.size() : 0;
        if (since_entry_ > longest_entry)
            not_understood(fmt::format("an entry is longer than {} MiB", longest_entry >> 20U));
        if (!has_more)
            parser_.handler().end();
    }

private:
    boost::json::basic_parser<EntryBuilder> parser_;
    bool has_begun_ = false;
    std::size_t since_entry_ = 0;
};

JsonListing::JsonListing(Terms terms)
    : Intake(terms.longest_whole), parser_(std::make_unique<Parser>(std::move(terms))) {}

JsonListing::~JsonListing() = default;

void JsonListing::read(std::string_view piece) {
    parser_->read(piece, true);
}

void JsonListing::finish() {
    parser_->read("", false);
}

} // namespace netdryrun::platform
