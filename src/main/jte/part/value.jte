@param String text
@if(text == null)<span class="null">null</span>@else${dev.dimload.web.PageText.value(text)}@endif