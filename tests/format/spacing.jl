

let  base:{a:Nat,..}={a=1,}
port  :  Int&>=1 ?=80
tags+=[ "a" ,'b', ]
job . * . group.[ key : String ].name?=key
sum=fn( a:Nat,b ?= - 1, ):Int=>a+b*( 2 - a )
call = sum (1,b=2)
text="a  \( port+1 )  b"
reach = base ?. a ?? base [ "a" ] ?? base . "\(port)"
rows = [for i,x in tags=>if !(x in base)=>{"\(x)"=i}]
nullable:( >=1 ) ?
file = import  "a.txt"  as  text
empty = {  }, none = [ ]
if port>1{a=1}else if port<0{a=2}else{if true{a=3}}
for k,v in base{assert v!=null else"is null"at v}
if false {warn"never"}else{}


