// The objects of a PDF that stand for a display list's images and gradients.
#ifndef CLV_EXPORT_PDF_PAINTS_H
#define CLV_EXPORT_PDF_PAINTS_H

#include "export/pdf_file.h"

#include <cleave/display_list.h>

// Each returns the number of the object that it writes.

// An image XObject, with a soft mask if its alpha varies. One alpha is left for the caller to set.
uint32_t clv_pdf_write_image(clv_pdf_file *file, const clv_display_list *list, uint32_t bitmap);

// An axial shading in hundredths of a pixel: of a gradient's colours, or of its alphas as greys.
uint32_t clv_pdf_write_shading(clv_pdf_file *file, const clv_display_list *list,
                               const clv_display_paint *gradient, bool of_alpha);

#endif
