// The text of a finding, and which mistake it tells of.
#pragma once

#include <string>
#include <string_view>

#include <fmt/format.h>

namespace fractile::report {

// The topic is a hash of all but the values in the text. So two messages with one topic tell of the same mistake.
struct Message {
    Message(const char* fixedText = "") : topic(TopicOf(fixedText)), text(fixedText) {}
    Message(uint64_t ownTopic, std::string ownText) : topic(ownTopic), text(std::move(ownText)) {}

    // Literals are names: of a call, a field or a buffer. Numbers and strings that were put together are values.
    static uint64_t TopicOf(const char* name) { return name == nullptr ? 0 : std::hash<std::string_view>{}(name); }
    static uint64_t TopicOf(const Message& part) { return part.topic; }
    template <class Value>
    static uint64_t TopicOf(const Value& /*value*/)
    {
        return 0;
    }

    uint64_t topic;
    std::string text;
};

// Formats a message, whose topic is its form and the names in it.
template <class... Arguments>
Message Say(fmt::format_string<const Arguments&...> form, const Arguments&... arguments)
{
    const fmt::string_view words = form;
    uint64_t topic = std::hash<std::string_view>{}({words.data(), words.size()});
    ((topic = topic * 31 + Message::TopicOf(arguments)), ...);
    return {topic, fmt::format(form, arguments...)};
}

} // namespace fractile::report

template <>
struct fmt::formatter<fractile::report::Message> : fmt::formatter<fmt::string_view> {
    auto format(const fractile::report::Message& message, format_context& context) const
    {
        return formatter<string_view>::format(message.text, context);
    }
};
