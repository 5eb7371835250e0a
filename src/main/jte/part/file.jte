@import dev.dimload.ledger.LoadRecord
@import dev.dimload.web.LoadPage
@import dev.dimload.web.PageText
@param LoadRecord load
<a class="file" href="${LoadPage.address(load.id())}">${PageText.file(load)}</a>
