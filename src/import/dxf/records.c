#include "import/dxf/records.h"

#include "import/scalar.h"
#include "import/text.h"

enum { TEXT = -1, CHUNK = -2, INT64 = -3 };

// From the table of group codes in Autodesk's DXF Reference. Others are clv_scalar.
static int type_of(int code)
{
    static const struct {
        int end, type;
    } ranges[] = {{10, TEXT},         {60, CLV_FLOAT64},   {80, CLV_INT16},   {100, CLV_INT32},
                  {110, TEXT},        {160, CLV_FLOAT64},  {170, INT64},      {210, CLV_INT16},
                  {270, CLV_FLOAT64}, {290, CLV_INT16},    {300, CLV_UINT8},  {310, TEXT},
                  {320, CHUNK},       {370, TEXT},         {390, CLV_INT16},  {400, TEXT},
                  {410, CLV_INT16},   {420, TEXT},         {430, CLV_INT32},  {440, TEXT},
                  {460, CLV_INT32},   {470, CLV_FLOAT64},  {1004, TEXT},      {1005, CHUNK},
                  {1010, TEXT},       {1060, CLV_FLOAT64}, {1071, CLV_INT16}, {1072, CLV_INT32}};
    for (size_t i = 0; i < CLV_COUNT_OF(ranges); i++)
        if (code < ranges[i].end)
            return ranges[i].type;
    return TEXT;
}

static bool fail_cut_short(const clv_dxf_records *records)
{
    return clv_fail(records->file.error, CLV_ERROR_FORMAT, "the file is cut short");
}

// Without the spaces around it.
static clv_word take_line(clv_scanner *file)
{
    const char *start = file->at;
    clv_scan_skip_line(file);
    const char *end = file->at;
    while (start < end && clv_ends_word(*start))
        start++;
    while (end > start && clv_ends_word(end[-1]))
        end--;
    return (clv_word){start, (size_t)(end - start)};
}

static bool read_text_group(clv_dxf_records *records, clv_dxf_group *group)
{
    clv_scanner *file = &records->file;
    clv_word line = take_line(file);
    int64_t code;
    if (clv_parse_integer(line.text, &code) != line.text + line.length || code < -5 ||
        code > 9999) {
        file->at = line.text;
        return clv_scan_fail(file, "expected a group code, not \"%.*s\"", CLV_QUOTE(line));
    }
    if (file->at == file->end)
        return fail_cut_short(records);
    *group = (clv_dxf_group){(int)code, take_line(file), NAN};
    clv_word text = group->text;
    if (type_of(group->code) >= 0 && text.length &&
        clv_parse_number(text.text, &group->number) != text.text + text.length)
        group->number = NAN;
    return true;
}

static bool take_bytes(clv_dxf_records *records, size_t size, const char **bytes)
{
    *bytes = records->file.at;
    if (size > (size_t)(records->file.end - records->file.at))
        return fail_cut_short(records);
    records->file.at += size;
    return true;
}

// Up to Release 12 a code is a byte, or 255 and then two.
static bool read_binary_group(clv_dxf_records *records, clv_dxf_group *group)
{
    const char *bytes;
    bool is_escaped = records->code_size == 1 && (uint8_t)*records->file.at == UINT8_MAX;
    if (!take_bytes(records, is_escaped ? 3 : (size_t)records->code_size, &bytes))
        return false;
    clv_scalar code_type = is_escaped || records->code_size == 2 ? CLV_UINT16 : CLV_UINT8;
    *group =
        (clv_dxf_group){(int)clv_scalar_read(bytes + is_escaped, code_type, false), {"", 0}, NAN};
    int type = type_of(group->code);
    size_t size = type == TEXT    ? strlen(records->file.at) + 1
                  : type == CHUNK ? (size_t)(uint8_t)*records->file.at + 1
                  : type == INT64 ? sizeof(int64_t)
                                  : clv_scalar_size((clv_scalar)type);
    if (!take_bytes(records, size, &bytes))
        return false;
    if (type == TEXT)
        group->text = (clv_word){bytes, size - 1};
    if (type >= 0)
        group->number = clv_scalar_read(bytes, (clv_scalar)type, false);
    return true;
}

// Blank lines, and what pads the end of an old file, may stand where a code would.
static bool is_at_end(clv_dxf_records *records)
{
    clv_scanner *file = &records->file;
    while (!records->code_size && file->at < file->end && clv_ends_word(*file->at))
        file->at++;
    return file->at == file->end;
}

// Anything may follow the last record.
bool clv_dxf_next(clv_dxf_records *records)
{
    records->type = records->next_type;
    records->next_type.length = records->groups.count = 0;
    while (!clv_word_is(records->type, "EOF") && !is_at_end(records)) {
        clv_dxf_group group;
        if (!(records->code_size ? read_binary_group(records, &group)
                                 : read_text_group(records, &group)))
            return false;
        if (group.code == 0 && group.text.length) {
            records->next_type = group.text;
            break;
        }
        if (!clv_array_push(records->context, &records->groups, group))
            return clv_fail_memory(records->file.error);
    }
    return true;
}

bool clv_dxf_open(clv_load *load, clv_bytes file, clv_dxf_records *records)
{
    static const char sentinel[] = "AutoCAD Binary DXF\r\n\x1a";
    *records = (clv_dxf_records){
        .context = load->context, .file = clv_scan_header(file, load->error), .next_type = {"", 0}};
    if (file.size > sizeof sentinel && memcmp(file.bytes, sentinel, sizeof sentinel) == 0) {
        records->file.at += sizeof sentinel;
        records->code_size = records->file.at[1] ? 1 : 2;
    }
    // The first step passes over the comments that may come before any record.
    for (int step = 0; step < 2; step++)
        if (!clv_dxf_next(records))
            return false;
    return true;
}

bool clv_dxf_check_numbers(clv_dxf_records *records)
{
    for (size_t i = 0; !records->code_size && i < records->groups.count; i++) {
        const clv_dxf_group *group = &records->groups.items[i];
        if (!isnan(group->number) || group->code >= 1000 || type_of(group->code) < 0)
            continue;
        clv_scanner there = records->file;
        there.at = group->text.text - !group->text.length;
        return clv_scan_fail(&there, "expected a number, not \"%.*s\"", CLV_QUOTE(group->text));
    }
    return true;
}

static const clv_dxf_group *find(const clv_dxf_records *records, int code)
{
    for (size_t i = 0; i < records->groups.count; i++)
        if (records->groups.items[i].code == code)
            return &records->groups.items[i];
    return NULL;
}

clv_word clv_dxf_text(const clv_dxf_records *records, int code)
{
    const clv_dxf_group *group = find(records, code);
    return group ? group->text : (clv_word){"", 0};
}

double clv_dxf_number(const clv_dxf_records *records, int code, double fallback)
{
    const clv_dxf_group *group = find(records, code);
    return group ? group->number : fallback;
}

uint32_t clv_dxf_whole(const clv_dxf_records *records, int code, uint32_t fallback)
{
    return (uint32_t)clv_clamp(clv_dxf_number(records, code, fallback), 0, INT32_MAX);
}

clv_vec3 clv_dxf_point(const clv_dxf_records *records, int code)
{
    return (clv_vec3){clv_dxf_number(records, code, 0), clv_dxf_number(records, code + 10, 0),
                      clv_dxf_number(records, code + 20, 0)};
}

clv_vec3 clv_dxf_point_at(const clv_dxf_records *records, size_t index)
{
    const clv_dxf_group *groups = records->groups.items + index;
    double xyz[3] = {0};
    for (size_t i = 0; i < 3 && index + i < records->groups.count; i++)
        if (groups[i].code == groups[0].code + 10 * (int)i)
            xyz[i] = groups[i].number;
    return (clv_vec3){xyz[0], xyz[1], xyz[2]};
}
