#include "import/assimp/declared_images.h"

#include "import/text.h"
#include "import/xml.h"

enum { IN_IMAGE = 1, IN_SOURCE };

static bool note_text(clv_xml *xml)
{
    static const char spaces[] = " \t\r\n";
    if (!xml->text.count)
        return true;
    char *start = xml->text.items + strspn(xml->text.items, spaces), *end = start + strlen(start);
    while (end > start && strchr(spaces, end[-1]))
        *--end = 0;
    return !*start || clv_load_note_uri(xml->user, start);
}

// Version 1.4 has the name in <init_from>, and 1.5 in a <ref> within that.
static const clv_xml_rule rules[] = {
    {CLV_XML_DOCUMENT, "image", .state = IN_IMAGE},
    {IN_IMAGE, "init_from", IN_SOURCE, .end = note_text, .keeps_text = true},
    {IN_SOURCE, "ref", .end = note_text, .keeps_text = true},
    {0},
};

// Assimp has accepted the file, so an element that a stricter parser does not is no failure.
static bool note_image(clv_load *load, const char *element, size_t size)
{
    clv_error fault = {0};
    clv_xml xml = {.context = load->context, .error = &fault, .rules = rules, .user = load};
    bool ok = clv_xml_begin(&xml);
    clv_writer writer = clv_xml_writer(&xml);
    if (clv_xml_end(&xml, ok && writer.write(writer.user, element, size, &fault)) ||
        fault.code == CLV_ERROR_FORMAT)
        return true;
    return fault.code ? clv_fail(load->error, fault.code, "%s", fault.message) : false;
}

// Only these elements are parsed, since the rest may be many megabytes of numbers.
static bool note_collada_images(clv_load *load, clv_bytes file)
{
    static const char opening[] = "<image", closing[] = "</image>";
    const char *at = (const char *)file.bytes, *end = at + file.size, *close;
    for (; (close = memmem(at, (size_t)(end - at), closing, strlen(closing)));
         at = close + strlen(closing)) {
        const char *open = NULL, *next;
        for (; (next = memmem(at, (size_t)(close - at), opening, strlen(opening))); at = next + 1)
            open = next;
        if (open && !note_image(load, open, (size_t)(close - open) + strlen(closing)))
            return false;
    }
    return true;
}

// The string after a key, which in a binary file is an 'S', a length and the bytes, and in a text
// one is a colon and a quotation. Empty if there is none, or it is too long for a path.
static void read_fbx_string(const char *at, const char *end, clv_path *value)
{
    uint32_t length = 0;
    if (end - at > 5 && *at == 'S') {
        memcpy(&length, at + 1, sizeof length);
        at += 5;
    } else if (end - at > 3 && memcmp(at, ": \"", 3) == 0) {
        at += 3;
        const char *quote = memchr(at, '"', CLV_MIN((size_t)(end - at), sizeof value->text));
        length = quote ? (uint32_t)(quote - at) : 0;
    }
    length = length <= (size_t)(end - at) && length < sizeof value->text ? length : 0;
    memcpy(value->text, at, length);
    value->text[length] = 0;
}

static bool note_fbx_images(clv_load *load, clv_bytes file)
{
    static const char key[] = "RelativeFilename";
    const char *at = (const char *)file.bytes, *end = at + file.size;
    while ((at = memmem(at, (size_t)(end - at), key, strlen(key)))) {
        clv_path name;
        at += strlen(key);
        read_fbx_string(at, end, &name);
        if (name.text[0] && !clv_load_note_uri(load, name.text))
            return false;
    }
    return true;
}

bool clv_note_declared_images(clv_load *load, const char *extension, clv_bytes file)
{
    if (clv_same_word(extension, "dae"))
        return note_collada_images(load, file);
    return !clv_same_word(extension, "fbx") || note_fbx_images(load, file);
}
