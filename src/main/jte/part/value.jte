@param String text
@if(text == null)<span class="null">null</span>@else${dev.dimload.web.Words.value(text)}@endif