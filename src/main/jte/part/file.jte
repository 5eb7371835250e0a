@import dev.dimload.ledger.LoadRecord
@import dev.dimload.web.Links
@import dev.dimload.web.Words
@param LoadRecord load
<a class="file" href="${Links.load(load.id())}">${Words.file(load)}</a>
